import { expect, test } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";
import { judgeWith } from "../policy/operations/judge.ts";

const { createProgram } = await import(packagePath("dist/src/cli/program.js"));
const walk = (command, line) => [
  { command, line },
  ...command.commands.flatMap((each) => walk(each, `${line} ${each.name()}`)),
];
const tree = walk(await createProgram(), "throughline");
const leaves = tree.filter(({ command }) => command.commands.length === 0).map(({ line }) => line);

test("every command's description starts with a capital and has no full stop, and every argument has one", () => {
  const listed = tree.flatMap(({ command }) => [command, ...command.createHelp().visibleCommands(command)]);
  expect(listed.map((each) => each.description()).filter((text) => !/^[A-Z].*[^.]$/.test(text))).toEqual([]);
  const inputs = tree.flatMap(({ command }) => [...command.registeredArguments, ...command.options]);
  expect(inputs.filter(({ description }) => !/[^.]$/.test(description)).map((each) => each.name())).toEqual([]);
});

test("the default policy denies an agent every command but these, which change nothing on the server", () => {
  const judge = judgeWith();
  const having = (effect) =>
    leaves
      .filter((line) => judge(`${line} -- ls`).effect === effect)
      .map((line) => line.replace("throughline ", ""))
      .join(", ");
  expect(leaves.length).toBeGreaterThan(50);
  expect(having("allow")).toBe("doctor, exec, wait");
  expect(having("ask")).toBe(
    [
      "approvals list, approvals show",
      "audit history, audit counts, audit findings, audit timeline, audit export, audit verify, audit checkpoint, audit key",
      "freezes list, grants list, marks list, mcp",
      "policy init, policy replace, policy build, policy eval, policy list, policy show, policy diff",
      "whoami",
    ].join(", "),
  );
});

test("an agent may read every command's help", () => {
  const judge = judgeWith();
  expect(tree.filter(({ line }) => judge(`${line} --help`).effect !== "allow").map(({ line }) => line)).toEqual([]);
});
