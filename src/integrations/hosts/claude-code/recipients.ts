import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "../../../model/json.ts";
import { readJsonObject } from "../../hooks/local-files.ts";
import { optionalText } from "../../hooks/payload.ts";
import { settingsDirectory } from "./identity.ts";

/** The main agent, a team's lead, the whole team, or a sub-agent by its id. */
const ALWAYS_OWN = /^(?:main|team-lead|\*|a(?:[\w-]+-)?[0-9a-f]{16})$/;

/**
 * Whether a message stays among this conversation's agents and this machine's teams. Any other name may be a session in
 * the cloud or on another machine, which no hook here gates.
 */
export function isOwnAgent(name: string, transcript: string | undefined, env: NodeJS.ProcessEnv): boolean {
  if (ALWAYS_OWN.test(name)) return true;
  const agents = transcript === undefined ? [] : entriesOf(join(transcript.replace(/\.jsonl$/, ""), "subagents"));
  const isNamed = (agent: Json | undefined): boolean => optionalText(agent, "name") === name;
  if (agents.some((file) => file.endsWith(".meta.json") && isNamed(readJsonObject(file)))) return true;
  return entriesOf(join(settingsDirectory(env), "teams")).some((team) => {
    const members = readJsonObject(join(team, "config.json"))?.members;
    return Array.isArray(members) && members.some(isNamed);
  });
}

function entriesOf(directory: string): string[] {
  try {
    return readdirSync(directory).map((name) => join(directory, name));
  } catch {
    return [];
  }
}
