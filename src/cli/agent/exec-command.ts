import { constants } from "node:os";
import type { Command } from "commander";
import { type AgentSession, NotAllowedError, ThroughlineError } from "../../client/index.ts";
import { describeReason } from "../../client/not-allowed.ts";
import { gateCommand, StartError } from "../../integrations/exec/gate-command.ts";
import type { Ending } from "../../integrations/exec/run-program.ts";
import { messageOf } from "../../model/errors.ts";
import { type AgentOptions, addAgentOptions, sessionOpener, tell } from "./options.ts";

type Options = AgentOptions & { justification?: string; approval?: string };

/** From sysexits.h and the shell. The other commands' small codes would be taken for the gated command's own. */
const EXIT = { usage: 2, gateFailed: 69, unanswered: 75, refused: 77, cannotRun: 126, notFound: 127 } as const;

const EXIT_CODES = `
Exit codes: the command's own if it ran. Otherwise:
  77 refused    75 no person has answered    69 the gate could not be asked
  126 cannot be run    127 not found    2 bad usage or input`;

/** A shell stops a loop on Ctrl-C only if its child died of the signal. Node ignores, or dumps core on, most others. */
const RAISED: NodeJS.Signals[] = ["SIGHUP", "SIGINT", "SIGTERM"];

export function register(program: Command): void {
  const command = program
    .command("exec")
    .description("Run a command if the gate allows it")
    .usage("[options] -- <command> [args...]")
    .argument("<command>", "the program to run; for pipes and lists, use sh -c")
    .argument("[args...]", "its arguments")
    .passThroughOptions()
    .option("--justification <text>", "why, for the approver")
    .option("--approval <id>", "spend this approval or none");
  addAgentOptions(command, 600).addHelpText("after", EXIT_CODES).action(exec);
}

async function exec(program: string, args: string[], options: Options): Promise<void> {
  let session: AgentSession | undefined;
  let ending: Ending;
  try {
    session = await sessionOpener("exec", options)();
    ending = await gateCommand(session, program, args, {
      waitMs: options.wait * 1000,
      justification: options.justification,
      approvalId: options.approval,
      onPending({ url }, { reasons }) {
        if (options.wait === 0) return;
        tell([...reasons.map(describeReason), `Waiting up to ${options.wait} s for a person: ${url}`].join("\n"));
      },
      onFeedback({ kind, message }) {
        // Any other comment is in the refusal that follows.
        if (kind === "APPROVE") tell(message);
      },
      onRecordError(error) {
        tell(`The result was not recorded: ${messageOf(error)}`);
        session = undefined;
      },
    });
  } catch (error) {
    tell(messageOf(error));
    ending = { exitCode: exitCodeOf(error) };
    if (ending.exitCode === EXIT.gateFailed) session = undefined;
  }
  // A gate that has just failed is not waited for again, and a session left open permits nothing.
  await session?.close().catch(() => undefined);

  process.exitCode = "signal" in ending ? 128 + constants.signals[ending.signal] : ending.exitCode;
  if ("signal" in ending && RAISED.includes(ending.signal)) process.kill(process.pid, ending.signal);
}

function exitCodeOf(error: unknown): number {
  if (error instanceof StartError) return error.isMissing ? EXIT.notFound : EXIT.cannotRun;
  if (error instanceof ThroughlineError && error.code === "BAD_USER_INPUT") return EXIT.usage;
  if (!(error instanceof NotAllowedError)) return EXIT.gateFailed;
  return error.code === "PENDING" || error.code === "EXPIRED" ? EXIT.unanswered : EXIT.refused;
}
