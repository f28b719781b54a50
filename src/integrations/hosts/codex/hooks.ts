import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { isJsonObject, type Json, type JsonObject } from "../../../model/json.ts";

const TIMEOUT_MS = 15_000;

/** One call to `codex app-server`. Only Codex can say which hooks it trusts, since it goes by a hash of its own. */
export function askCodex(method: string, params: Json, cwd: string, env: NodeJS.ProcessEnv): Promise<Json> {
  const child = spawn("codex", ["app-server"], { cwd, env, stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS });
  const send = (message: JsonObject): boolean => child.stdin.write(`${JSON.stringify(message)}\n`);
  const answer = async (): Promise<Json> => {
    send({ id: 1, method: "initialize", params: { clientInfo: { name: "throughline", version: "1" } } });
    for await (const line of createInterface({ input: child.stdout })) {
      const { id, result = null, error } = JSON.parse(line) as JsonObject;
      if (isJsonObject(error)) throw new Error(String(error.message));
      if (id === 2) return result;
      if (id === 1) {
        send({ method: "initialized" });
        send({ id: 2, method, params });
      }
    }
    throw new Error("codex app-server gave no answer");
  };
  return new Promise<Json>((resolve, reject) => {
    child.on("error", reject);
    child.stdin.on("error", reject);
    answer().then(resolve, reject);
  }).finally(() => child.kill());
}

/** The hooks that Codex finds for a directory, each with `command`, `eventName`, `enabled` and `trustStatus`. */
export async function listCodexHooks(cwd: string, env: NodeJS.ProcessEnv): Promise<JsonObject[]> {
  const result = await askCodex("hooks/list", { cwds: [cwd] }, cwd, env);
  const [entry] = isJsonObject(result) && Array.isArray(result.data) ? result.data : [];
  if (!isJsonObject(entry) || !Array.isArray(entry.hooks)) throw new Error("its list of hooks has an unknown form");
  return entry.hooks.filter(isJsonObject);
}
