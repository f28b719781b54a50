import { parse } from "unbash";

/** The words of a line's first command, with nothing expanded. */
export function firstWords(line: string): string[] {
  const node = parse(line).commands[0]?.command;
  const first = node?.type === "AndOr" ? node.commands[0] : node;
  if (first?.type !== "Command") return [];
  return [first.name, ...first.args].flatMap((word) => (word?.type === "Word" ? word.value : []));
}
