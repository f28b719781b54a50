import type { Command } from "commander";
import { visible } from "../../model/visible.ts";
import { connect } from "../connect.ts";
import { postAuth } from "./auth-route.ts";

type Link = { url: string; expiresAt: string };

export function register(program: Command): void {
  program
    .command("console")
    .description("Print a link that signs you in to the web console, once")
    .option("--json", "print the link and its expiry as JSON")
    .action(async ({ json }: { json?: boolean }): Promise<void> => {
      const link = await postAuth<Link>(connect(), "link");
      console.log(json ? JSON.stringify(link) : visible(link.url));
      if (!json) console.error("Whoever opens it first is signed in as you. It lapses in 10 minutes at the latest.");
    });
}
