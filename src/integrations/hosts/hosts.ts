export { host as claudeCode } from "./claude-code/host.ts";
export { host as codex } from "./codex/host.ts";
export { host as copilotCli } from "./copilot-cli/host.ts";
export { host as cursor } from "./cursor/host.ts";
export { host as geminiCli } from "./gemini-cli/host.ts";
export { host as opencode } from "./opencode/host.ts";
