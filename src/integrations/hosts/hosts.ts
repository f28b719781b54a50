export { host as claudeCode } from "./claude-code/host.ts";
export { host as codex } from "./codex/host.ts";
