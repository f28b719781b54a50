import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "../../model/json.ts";
import type { Workplace } from "../workplace/workplace.ts";
import type { Account } from "./account.ts";
import { hooksDirectory, nameFor, readJsonObject, replaceFile } from "./local-files.ts";

export type Owner = Omit<Workplace, "workspace">;

export type AskedCall = {
  sessionId: string;
  attests: boolean;
  account?: Account | undefined;
  owner: Owner;
  cwd: string;
  snapshot: Json;
};

/** What one hook process leaves for the next. None of it is permission: every call is put to the server. */
type Notes = {
  /** Where the conversation started, a mark that changes when the host is started again, and when that was. */
  conversation: { start: string; run?: string; began?: number };
  /** The last session of the main agent or of one sub-agent, and a digest of all that it was opened with. */
  session: { id: string; basis: string; attests: boolean; account?: Account | undefined };
  /** For a host that tells a sub-agent only its parent: the conversation that one which delegates is part of. */
  root: { conversation: string };
  /** An allowed call whose result is still to come. */
  call: AskedCall & { receiptId: string };
  /** A call that was put to the person at the keyboard. After a no, nothing reads it. */
  prompt: AskedCall & { approvalId: string };
  /** What a hook that nobody waited for had to tell the person. */
  notice: { text: string };
};

export type State = {
  read<Kind extends keyof Notes>(kind: Kind, id?: string): Notes[Kind] | undefined;
  write<Kind extends keyof Notes>(kind: Kind, id: string | undefined, note: Notes[Kind]): void;
  remove(kind: keyof Notes, id: string): void;
  /** Removes the notes of every conversation that are a month old. */
  prune(): void;
};

const KEEP_MS = 30 * 86_400_000;

/** A home that cannot be written costs the links between records, and does not stop the agent. */
export function stateOf(host: string, conversation: string, env: NodeJS.ProcessEnv): State {
  const directory = join(hooksDirectory(env), "state");
  const fileOf = (kind: string, id: string | undefined): string =>
    join(directory, `${kind}-${nameFor(host, conversation, id)}.json`);
  return {
    read: (kind, id) => quietly(() => readJsonObject(fileOf(kind, id)) as Notes[typeof kind] | undefined),
    write: (kind, id, note) => quietly(() => replaceFile(fileOf(kind, id), JSON.stringify(note))),
    remove: (kind, id) => quietly(() => rmSync(fileOf(kind, id))),
    prune(): void {
      for (const name of quietly(() => readdirSync(directory)) ?? []) {
        const file = join(directory, name);
        quietly(() => statSync(file).mtimeMs < Date.now() - KEEP_MS && rmSync(file));
      }
    },
  };
}

export function quietly<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
