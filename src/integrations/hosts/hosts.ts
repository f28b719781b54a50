import { host as claudeCode } from "./claude-code/host.ts";
import { host as codex } from "./codex/host.ts";
import type { Host, HostName } from "./host.ts";

export const HOSTS: Record<HostName, Host> = { "claude-code": claudeCode, codex };
