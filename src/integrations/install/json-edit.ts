// Edits to JSON that a person keeps. Every other byte stays, and to remove what was added gives the text back.
import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";
import type { Json } from "../../model/json.ts";

/** Sets a property or an item. One that is not there yet goes last in its object or list, which must exist. */
export function withValue(text: string, path: JSONPath, value: Json): string {
  const present = nodeAt(text, path);
  if (present !== undefined) {
    const indent = text.slice(present.offset, endOf(present)).includes("\n") ? indentAt(text, present.offset) : null;
    return spliced(text, present.offset, endOf(present), laidOut(text, value, indent));
  }
  const container = nodeAt(text, path.slice(0, -1));
  if (container === undefined) throw new Error(`There is no ${path.slice(0, -1).join(".")} to add to.`);
  const name = container.type === "object" ? `${JSON.stringify(path.at(-1))}: ` : "";
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  // After any comment, which is about what came before.
  const at = text.slice(0, close).trimEnd().length;
  const isOpen = text.slice(at, close).includes("\n");
  const outer = indentAt(text, container.offset);
  if (last === undefined) {
    const indent = outer + indentUnit(text);
    const entry = lineEnd(text) + indent + name + laidOut(text, value, indent);
    return spliced(text, at, at, isOpen ? entry : entry + lineEnd(text) + outer);
  }
  const indent = indentAt(text, last.offset);
  const entry = isOpen ? lineEnd(text) + indent + name + laidOut(text, value, indent) : name + JSON.stringify(value);
  return spliced(spliced(text, at, at, entry), endOf(last), endOf(last), ",");
}

/** Removes a property or an item, with its comma and the space before it. */
export function withoutValue(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const entry = value?.parent?.type === "property" ? value.parent : value;
  if (entry?.parent === undefined) return text;
  const { parent: container } = entry;
  const start = text.slice(0, entry.offset).trimEnd().length;
  const siblings = container.children ?? [];
  if (siblings.length === 1) {
    const isBare = start === container.offset + 1 && text.slice(endOf(entry), endOf(container) - 1).trim() === "";
    return spliced(text, start, isBare ? endOf(container) - 1 : endOf(entry));
  }
  const before = siblings.at(-1) === entry ? siblings.at(-2) : undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(before ?? entry));
  scanner.scan();
  const comma = scanner.getTokenOffset();
  if (text[comma] !== ",") return spliced(text, start, endOf(entry));
  return before === undefined
    ? spliced(spliced(text, comma, comma + 1), start, endOf(entry))
    : spliced(spliced(text, start, endOf(entry)), comma, comma + 1);
}

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, path);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function spliced(text: string, start: number, end: number, content = ""): string {
  return text.slice(0, start) + content + text.slice(end);
}

/** On one line if there is no `indent`. */
function laidOut(text: string, value: Json, indent: string | null): string {
  if (indent === null) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEnd(text) + indent);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function lineEnd(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
