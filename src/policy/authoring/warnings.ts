// An SDK may send any action, so one that nothing built in sends is no error. It is often a slip, though.
import leven from "leven";
import { placeOf } from "../data-file.ts";
import { type Settings, selectorsIn } from "../settings.ts";

/** What the shell reader, the hooks and the MCP proxy send. */
export const BUILT_IN_ACTIONS: string[] = [
  ...["fs.read", "fs.write", "fs.delete", "fs.mention"],
  ...["shell.exec", "shell.assign", "shell.expand", "shell.test", "shell.forkbomb"],
  ...["git.push", "git.discard", "net.fetch", "net.send", "net.search", "package.install"],
  ...["agent.spawn", "agent.note", "mcp.call", "tool.call"],
];

const MAX_SLIP = 2;
/** Finding a line parses the file again. */
const MAX_WARNINGS = 20;

/** A line for each action in the settings that is unknown and resembles a known one. `own` are known to be sent. */
export function unknownActions(settings: Settings, source: string, text: string = "", own: string[] = []): string[] {
  const listed = Object.keys(settings.operations.actions);
  const named = [
    ...listed.map((action) => ({ action, path: ["operations", "actions", action], known: own })),
    ...selectorsIn(settings).flatMap(({ selector: { actions = [] }, path }) =>
      actions.map((action, index) => ({ action, path: [...path, "actions", index], known: [...own, ...listed] })),
    ),
  ];
  return named
    .flatMap(({ action, path, known }) => {
      const meant = nearestTo(action, known);
      return meant === undefined ? [] : [{ action, path, meant }];
    })
    .slice(0, MAX_WARNINGS)
    .map(({ action, path, meant }) => {
      const place = placeOf(source, text, path);
      return `${place}: warning: only your own code could send ${action}. The nearest known action is ${meant}.`;
    });
}

/** Undefined for an action that is known, or that is like none. */
function nearestTo(action: string, own: string[]): string | undefined {
  const known = [...BUILT_IN_ACTIONS, ...own];
  const [stem = "", ...afterStar] = action.split("*");
  const compared = (other: string): string => (afterStar.length > 0 ? other.slice(0, stem.length) : other);
  if (known.some((other) => compared(other) === stem)) return undefined;

  const lower = stem.toLowerCase();
  const words = lower.split(/[.\s_:-]/);
  const isLike = (other: string): boolean => {
    const [family, verb] = other.split(".");
    if (BUILT_IN_ACTIONS.includes(other) && (words[0] === family || lower === verb)) return true;
    // Two letters may be a whole word: db.read is no slip for fs.read.
    const isOtherWord = family?.length === 2 && ![...family].some((letter) => words[0]?.includes(letter));
    const slip = isOtherWord ? 0 : MAX_SLIP;
    return leven(lower, compared(other), { maxDistance: slip + 1 }) <= slip;
  };
  return known.filter(isLike).toSorted((a, b) => leven(lower, compared(a)) - leven(lower, compared(b)))[0];
}
