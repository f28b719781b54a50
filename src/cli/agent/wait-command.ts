import type { Command } from "commander";
import { agentConnection, type Connection } from "../../client/connection.ts";
import { isTransient } from "../../client/retry.ts";
import type { ApprovalStatus } from "../../client/schema.generated.ts";
import type { Approval } from "../../client/types.ts";
import { findApproval, findFeedback, waitForApproval } from "../../client/wait-for-approval.ts";
import { readEnrolment } from "../../integrations/hooks/enrolment.ts";
import { installationFile, readInstallation } from "../../integrations/hooks/installation.ts";
import { HOSTS } from "../../integrations/hosts/lookup.ts";
import { ThroughlineError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import { seconds } from "../terminal/duration.ts";

/** Under the two minutes after which a host may end a command. */
const DEFAULT_SECONDS = 100;

/** Written for the model that runs this. The exit codes are those of `exec`. */
const ENDINGS: Record<ApprovalStatus, [exitCode: number, message: string]> = {
  APPROVED: [0, "Approved. Repeat the call exactly as it was."],
  PENDING: [75, "Still pending. Nobody has refused it. Wait again, or tell the user and do other work."],
  EXPIRED: [75, "The request expired. Nobody refused it. Repeat the call to ask again."],
  STALE: [77, "The request no longer stands. Repeat the call to ask again, if it is still needed."],
  CONSUMED: [77, "The approval has already been used. Check whether the call ran before you repeat it."],
  REJECTED: [77, "A person rejected it. Do not try another way."],
  REVOKED: [77, "A person revoked the approval. Do not try another way."],
};

const EXIT_CODES = `
Exit codes: 0 approved    75 no person has answered    77 refused, stale or used    4 not found    6 gate unavailable`;

export function register(program: Command): void {
  program
    .command("wait")
    .description("Wait until a person answers a request. It permits nothing by itself")
    .argument("<id>", "the request's id")
    .option("--timeout <seconds>", "how long to wait", seconds, DEFAULT_SECONDS)
    .addHelpText("after", EXIT_CODES)
    .action(async (id: string, { timeout }: { timeout: number }): Promise<void> => {
      const { connection, approval } = await locate(id);
      let { status } = approval;
      if (status === "PENDING") {
        console.log(`Waiting up to ${timeout} s for a person: ${visible(approval.url)}`);
        status = await waitForApproval(connection, id, { waitMs: timeout * 1000 });
      }
      const [exitCode, message] = ENDINGS[status];
      console.log(message);
      for (const feedback of await findFeedback(connection, id)) console.log(visible(feedback.message));
      process.exitCode = exitCode;
    });
}

/** The model's shell does not say which hook asked, so each agent's key that this user has is tried at its own gate. */
async function locate(id: string): Promise<{ connection: Connection; approval: Approval }> {
  const connections: Connection[] = [
    readEnrolment(process.env),
    ...HOSTS.map((host) => readInstallation(installationFile(host, process.env))),
  ].flatMap((connection) => (connection?.key ? [connection] : []));
  if (connections.length === 0 || process.env.THROUGHLINE_KEY?.trim()) connections.unshift(agentConnection());

  let failure: unknown;
  for (const connection of connections) {
    const approval = await findApproval(connection, id).catch((error: unknown) => {
      failure ??= error;
      return null;
    });
    if (approval !== null) return { connection, approval };
  }
  if (isTransient(failure)) {
    const advice =
      "If this is a sandbox with no network, ask the user to say when it is approved, then repeat the call.";
    throw new ThroughlineError("UNAVAILABLE", `${failure.message} ${advice}`);
  }
  throw failure ?? new ThroughlineError("NOT_FOUND", `There is no request ${id} that this key may read.`);
}
