/** What is in the name of each file that holds the gate's keys or hooks, or an agent host's settings or login. */
export const OWN_PATH: RegExp =
  /throughline|opencode|\.(?:claude|codex|copilot|cursor|gemini|github\/(?:copilot|extensions|hooks))/i;

/** Such a path, as a whole string in a program's code. */
export const QUOTED_OWN_PATH: RegExp = new RegExp(
  String.raw`(?<=["'])[\w~/.-]{0,200}(?:${OWN_PATH.source})[\w/.-]{0,200}(?=["'])`,
  "g",
);
