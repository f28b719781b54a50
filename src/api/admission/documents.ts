// Parses queries, and refuses costly ones before they cost anything.
import {
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  type GraphQLSchema,
  Kind,
  type OperationDefinitionNode,
  parse,
  type SelectionSetNode,
  validate,
  valueFromASTUntyped,
  visit,
} from "graphql";
import { LRUCache } from "lru-cache";
import { badInput, type Limits } from "../../model/limits.ts";
import { DEFAULT_PAGE_ROWS } from "../../store/paging.ts";
import { checkExact } from "./exact-value.ts";
import { checkRepeatedFields } from "./repeats.ts";

const MAX_TOKENS = 20_000;
/** Each error finds its line by reading the query from the start, so in a longer one errors go without. */
const MAX_LOCATED_LENGTH = 8 * 1024;
/** About how many rows each list of introspection has. It needs no credential, so it must not be cheap to repeat. */
const SCHEMA_ROWS: ReadonlyMap<string, number> = new Map(
  Object.entries({ types: 150, fields: 8, inputFields: 4, enumValues: 4, directives: 8, args: 2 }),
);
const CACHED_CHARACTERS = 1024 * 1024;

/** Gives the valid document that a text holds, or throws the first thing wrong with it. */
export function documentReader(schema: GraphQLSchema, limits: Limits): (query: string) => DocumentNode {
  const cache = new LRUCache<string, DocumentNode>({
    max: 500,
    maxSize: CACHED_CHARACTERS,
    maxEntrySize: CACHED_CHARACTERS / 16,
    sizeCalculation: (_, query) => query.length,
  });
  return (query) => {
    const known = cache.get(query);
    if (known) return known;
    const document = parseWithin(query, limits);
    const [problem] = validate(schema, document, undefined, { maxErrors: 1 });
    // The library gives up on too many comparisons, and does not say why.
    if (problem?.message === "Validation aborted.")
      throw badInput("The query repeats fields too often. Name each once.");
    if (problem) throw problem;
    cache.set(query, document);
    return document;
  };
}

function parseWithin(query: string, limits: Limits): DocumentNode {
  let document: DocumentNode;
  try {
    document = parse(query, { maxTokens: MAX_TOKENS, noLocation: query.length > MAX_LOCATED_LENGTH });
  } catch (error) {
    throw error instanceof RangeError ? badInput("The query is nested too deeply to parse. Flatten it.") : error;
  }
  // Validation takes time that grows with the square of this count.
  let selections = 0;
  const count = (): void => {
    if (++selections > limits.queryFields)
      throw badInput(`The query has more than ${limits.queryFields} fields. Split it.`);
  };
  const checkValue = ({
    name,
    value,
  }: {
    name: { value: string };
    value: Parameters<typeof valueFromASTUntyped>[0];
  }): false => {
    checkExact(valueFromASTUntyped(value), name.value, limits);
    return false;
  };
  const fields: FieldNode[] = [];
  visit(document, {
    Field(field) {
      count();
      fields.push(field);
    },
    FragmentSpread: count,
    InlineFragment: count,
    Argument: checkValue,
    VariableDefinition: ({ variable, defaultValue }) =>
      defaultValue && checkValue({ name: variable.name, value: defaultValue }),
  });
  checkRepeatedFields(fields);
  return document;
}

/** Counts each field once for every row that the pages around it may hold. */
export function checkCost(
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
  limits: Limits,
): void {
  const fragments = document.definitions.filter((node) => node.kind === Kind.FRAGMENT_DEFINITION);
  const fragmentNamed = (name: string): FragmentDefinitionNode =>
    fragments.find((fragment) => fragment.name.value === name) as FragmentDefinitionNode;
  let [cost, expanded] = [0, 0];

  function rowsOf(field: FieldNode): number {
    const first = field.arguments?.find(({ name }) => name.value === "first")?.value;
    const fallback = operation.variableDefinitions?.find(
      ({ variable }) => first?.kind === Kind.VARIABLE && variable.name.value === first.name.value,
    )?.defaultValue;
    const rows = (first && valueFromASTUntyped(first, variables)) ?? (fallback && valueFromASTUntyped(fallback));
    return typeof rows === "number" ? Math.min(Math.max(rows, 1), limits.pageRows) : Number.NaN;
  }

  function walk({ selections }: SelectionSetNode, depth: number, times: number, paged: boolean): void {
    if (depth > limits.queryDepth) throw badInput(`The query's depth is more than ${limits.queryDepth}. Flatten it.`);
    for (const selection of selections) {
      cost += times;
      if (++expanded > 10 * limits.queryFields || cost > limits.queryCost) {
        throw badInput(
          `The query is too costly: it may return over ${limits.queryCost} fields. Ask for smaller pages.`,
        );
      }
      if (selection.kind === Kind.FRAGMENT_SPREAD)
        walk(fragmentNamed(selection.name.value).selectionSet, depth, times, paged);
      else if (selection.kind === Kind.INLINE_FRAGMENT) walk(selection.selectionSet, depth, times, paged);
      else if (selection.selectionSet) {
        const rows = rowsOf(selection);
        const isRows = ["edges", "nodes"].includes(selection.name.value);
        const factor = rows || (isRows && !paged ? DEFAULT_PAGE_ROWS : (SCHEMA_ROWS.get(selection.name.value) ?? 1));
        walk(selection.selectionSet, depth + 1, times * factor, rows > 0);
      }
    }
  }

  walk(operation.selectionSet, 1, 1, false);
}
