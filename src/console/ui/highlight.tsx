import type { ReactNode } from "react";
import bash from "refractor/bash";
import { refractor } from "refractor/core";
import json from "refractor/json";
import rego from "refractor/rego";
import yaml from "refractor/yaml";
import { revealed } from "./text.tsx";

for (const grammar of [bash, json, rego, yaml]) refractor.register(grammar);

export type Language = "bash" | "json" | "rego" | "yaml";

type Node = ReturnType<typeof refractor.highlight>["children"][number];

type Token = { text: string; kind: string | undefined };

/** A grammar can take time that grows with the square of a text, and a command is an agent's text. */
const MAX_CHARACTERS: Record<Language, number> = { bash: 4_000, json: 50_000, rego: 100_000, yaml: 100_000 };

/** The lines of a text, coloured if its language is known. No colour makes a part of it harder to read. */
export function highlightedLines(text: string, language?: Language): ReactNode[] {
  if (!language || text.length > MAX_CHARACTERS[language]) return text.split("\n").map((line) => revealed(line, "\t"));
  const lines: ReactNode[][] = [[]];
  for (const token of refractor.highlight(text, language).children.flatMap((node) => tokensOf(node, undefined))) {
    for (const [position, piece] of token.text.split("\n").entries()) {
      if (position > 0) lines.push([]);
      const line = lines.at(-1) as ReactNode[];
      line.push(
        <span key={line.length} data-token={token.kind}>
          {revealed(piece, "\t")}
        </span>,
      );
    }
  }
  return lines;
}

function tokensOf(node: Node, kind: string | undefined): Token[] {
  if (node.type === "text") return [{ text: node.value, kind }];
  if (node.type !== "element") return [];
  return node.children.flatMap((child) => tokensOf(child, (node.properties.className as string[])[1]));
}
