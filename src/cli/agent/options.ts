import { readFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import { type AccountInput, type AgentSession, createClient, ThroughlineError } from "../../client/index.ts";
import { enrolmentInUse } from "../../integrations/hooks/enrolment.ts";
import { findWorkplace } from "../../integrations/workplace/workplace.ts";
import { messageOf } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import { parseAccount } from "../accounts.ts";
import { seconds } from "../terminal/duration.ts";

/** What the commands that act as an agent have in common. */
export type AgentOptions = Partial<Record<"project" | "agent" | "role" | "task" | "thread", string>> & {
  wait: number;
  account?: AccountInput;
  accountTokenFile?: string;
};

export function addAgentOptions(command: Command, defaultWaitSeconds: number): Command {
  return command
    .option("--wait <seconds>", "how long to wait for a person; 0 only files the request", seconds, defaultWaitSeconds)
    .option("--project <name>", "default: THROUGHLINE_PROJECT, else the repository's name")
    .option("--agent <name>", `default: THROUGHLINE_AGENT, else "${command.name()}"`)
    .option("--role <name>", 'default: THROUGHLINE_ROLE, else "developer"')
    .option("--task <name>", "default: THROUGHLINE_TASK, else the branch")
    .option("--thread <name>", "default: THROUGHLINE_THREAD, else the worktree's path")
    .option("--account <provider:id>", "the account in use, for a key that may attest it", parseAccount)
    .addOption(
      new Option("--account-token-file <path>", "a trusted issuer's token, read on each call").conflicts("account"),
    );
}

/** Checks the settings now, and returns the call that opens the session. */
export function sessionOpener(host: string, options: AgentOptions): () => Promise<AgentSession> {
  const { accountTokenFile } = options;
  const client = createClient({
    ...enrolmentInUse(process.env),
    account: accountTokenFile === undefined ? options.account : () => readToken(accountTokenFile),
  });
  return async () => {
    const found = await findWorkplace({ directory: process.cwd(), agent: host });
    return client.openSession({
      project: options.project ?? found.project,
      agent: options.agent ?? found.agent,
      role: options.role ?? found.role,
      task: options.task ?? found.task,
      thread: options.thread ?? found.thread,
      contract: { workspace: found.workspace, host },
    });
  };
}

/** Standard output belongs to the command or to the protocol. */
export function tell(message: string): void {
  for (const line of message.split("\n")) process.stderr.write(`throughline: ${visible(line)}\n`);
}

async function readToken(path: string): Promise<AccountInput> {
  try {
    return { token: (await readFile(path, "utf8")).trim() };
  } catch (cause) {
    throw new ThroughlineError("BAD_USER_INPUT", `The account's token cannot be read: ${messageOf(cause)}`, { cause });
  }
}
