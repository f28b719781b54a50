import { rmSync } from "node:fs";
import type { Command } from "commander";
import { enrolmentFile, loginCommand, readEnrolment } from "../../integrations/hooks/enrolment.ts";
import { say } from "../terminal/print.ts";
import { postAuth } from "./auth-route.ts";

export function register(program: Command): void {
  program
    .command("logout")
    .description("End this machine's enrolment, and revoke its key")
    .action(async (): Promise<void> => {
      const enrolment = readEnrolment(process.env);
      if (enrolment === undefined) return say("This machine is not enrolled.");
      await postAuth(enrolment, "end-enrolment");
      rmSync(enrolmentFile(process.env));
      say(`Revoked this machine's key. Its hooks block every call until: ${loginCommand(enrolment.url)}`);
    });
}
