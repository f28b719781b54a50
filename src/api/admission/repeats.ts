// A small request can stand for a large one by saying the same thing many times.
import {
  type DocumentNode,
  type FieldNode,
  type OperationDefinitionNode,
  print,
  valueFromASTUntyped,
  visit,
} from "graphql";
import { badInput, type Limits } from "../../model/limits.ts";
import { checkExact } from "./exact-value.ts";

const MAX_COMPARED_CHARACTERS = 1_000_000;
const CHARACTERS_A_COMPARISON = 50;

/** Validation compares the arguments of every two fields that share a name. It bounds how many, but not how long. */
export function checkRepeatedFields(fields: FieldNode[]): void {
  const byName = new Map<string, FieldNode[]>();
  for (const field of fields.filter(({ arguments: given }) => given?.length)) {
    const name = (field.alias ?? field.name).value;
    byName.set(name, [...(byName.get(name) ?? []), field]);
  }
  let compared = 0;
  for (const [name, same] of [...byName].filter(([, each]) => each.length > 1)) {
    const given = same.flatMap((field) => field.arguments ?? []);
    compared += (same.length - 1) * given.reduce((sum, each) => sum + print(each).length + CHARACTERS_A_COMPARISON, 0);
    if (compared > MAX_COMPARED_CHARACTERS) {
      throw badInput(`The query repeats the field ${name} too often. Give each one an alias of its own.`);
    }
  }
}

const repeatedVariables = new WeakMap<DocumentNode, string[]>();

/** Holds the variables to the limits on a request once more, counting each again for every further use. */
export function checkRepeatedVariables(
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
  limits: Limits,
): void {
  const repeats = repeatedVariables.get(document) ?? furtherUses(document);
  repeatedVariables.set(document, repeats);
  if (repeats.length === 0) return;
  const defaults = new Map(
    operation.variableDefinitions?.map(({ variable, defaultValue }) => [
      variable.name.value,
      defaultValue && valueFromASTUntyped(defaultValue),
    ]),
  );
  const values = repeats.map((name) => (Object.hasOwn(variables, name) ? variables[name] : defaults.get(name)) ?? null);
  checkExact(values, "What the variables repeat", limits);
  let bytes = 0;
  for (const value of values) {
    bytes += JSON.stringify(value).length;
    if (bytes > limits.requestBytes) {
      throw badInput(`The variables repeat more than ${limits.requestBytes} bytes. Split the request.`);
    }
  }
}

/** A variable's name, once for each use after its first. */
function furtherUses(document: DocumentNode): string[] {
  const seen = new Set<string>();
  const repeats: string[] = [];
  visit(document, {
    VariableDefinition: () => false,
    Variable({ name: { value: name } }) {
      if (seen.has(name)) repeats.push(name);
      seen.add(name);
    },
  });
  return repeats;
}
