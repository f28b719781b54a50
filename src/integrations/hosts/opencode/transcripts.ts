// It keeps its sessions in SQLite, which Node 20 cannot read. So opencode is asked for them, a call to a line.
import { basename, resolve } from "node:path";
import { optionalText } from "../../hooks/payload.ts";
import type { Transcripts } from "../host.ts";
import { dataDirectory } from "./own-files.ts";
import { directoryOf } from "./tools.ts";

const QUERY = `select json_object(
    'opencodeTool', p.data ->> 'tool', 'input', p.data -> '$.state.input', 'id', p.data ->> 'callID',
    'start', s.directory, 'conversation', coalesce(s.parent_id, s.id),
    'subagent', iif(s.parent_id is null, null, coalesce(s.agent, 'default')),
    'at', strftime('%Y-%m-%dT%H:%M:%fZ', p.time_created / 1000.0, 'unixepoch')
  ) as "{}"
  from part p join session s on s.id = p.session_id where p.data ->> 'type' = 'tool' order by p.time_created`;

export const transcripts: Transcripts = {
  directories: (env) => [resolve(dataDirectory(env), env.OPENCODE_DB || "opencode.db")],
  linesIn: (path, env) => (/^opencode.*\.db$/.test(basename(path)) ? exported(path, env) : undefined),
  reader: () => (line) => {
    const [name, start] = [optionalText(line, "opencodeTool"), optionalText(line, "start")];
    if (name === undefined || start === undefined) return [];
    const call = { name, input: line.input ?? null, id: optionalText(line, "id"), cwd: start, isRemote: false };
    const [conversation, subagent, at] = ["conversation", "subagent", "at"].map((field) => optionalText(line, field));
    return [{ start, conversation, subagent, at, call: { ...call, cwd: directoryOf(call) } }];
  },
};

/** The column's name comes first, and reads as a line that holds no call. */
async function* exported(database: string, env: NodeJS.ProcessEnv): AsyncGenerator<Buffer> {
  const { spawn } = await import("node:child_process");
  const child = spawn("opencode", ["db", "--pure", QUERY], {
    cwd: "/",
    env: { ...env, OPENCODE_DB: database, OPENCODE_DISABLE_MODELS_FETCH: "1" },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
  yield* child.stdout;
  const ending = await ended;
  if (ending instanceof Error) throw new Error("reading it takes opencode on the PATH");
  if (ending !== 0) throw new Error("`opencode db` failed on it");
}
