import { readdirSync, readFileSync } from "node:fs";

const directory = new URL("corpus/", import.meta.url);

export const CORPUS = readdirSync(directory);

export function commandsOf(file: string, label: string): string[] {
  const section =
    readFileSync(new URL(file, directory), "utf8")
      .split(`\n[${label}]\n`)[1]
      ?.split(/\n\[\w+\]\n/)[0] ?? "";
  return section
    .trim()
    .split(/\n(?![\t\n])/)
    .map((command) => command.replaceAll("\n\t", "\n"));
}
