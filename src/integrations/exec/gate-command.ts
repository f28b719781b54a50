import { agentConnection } from "../../client/connection.ts";
import type { AgentSession, GuardOptions } from "../../client/index.ts";
import { messageOf } from "../../model/errors.ts";
import type { Operation } from "../../model/operation.ts";
import { commandLine } from "../command-line.ts";
import { enrolmentInUse } from "../hooks/enrolment.ts";
import { shellOperation } from "../snapshot/shell-operation.ts";
import { type Ending, runProgram } from "./run-program.ts";

/** The gate allowed the command, but the system could not start it. */
export class StartError extends Error {
  override readonly name: string = "StartError";
  readonly isMissing: boolean;

  constructor(program: string, cause: unknown) {
    const isMissing = (cause as NodeJS.ErrnoException).code === "ENOENT";
    super(`${program}: ${isMissing ? "command not found" : `cannot be run (${messageOf(cause)})`}`, { cause });
    this.isMissing = isMissing;
  }
}

/** Asks about the command as `shell.exec`, and runs it if that is allowed. */
export function gateCommand(
  session: AgentSession,
  program: string,
  args: string[],
  options: GuardOptions<Ending>,
): Promise<Ending> {
  const operation = (): Promise<Operation> =>
    shellOperation(commandLine([program, ...args]), process.cwd(), {
      workspace: session.current.contract.workspace,
      binder: { key: agentConnection(enrolmentInUse(process.env)).key, foresee: (read) => session.preview(read) },
    });
  const run = (): Promise<Ending> =>
    runProgram(program, args).catch((error: unknown) => {
      throw new StartError(program, error);
    });
  return session.guard(operation, run, {
    ...options,
    report: (ending) => ({
      result: "signal" in ending ? "UNKNOWN" : ending.exitCode === 0 ? "SUCCEEDED" : "FAILED",
      evidence: ending,
    }),
  });
}
