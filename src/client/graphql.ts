import type { initGraphQLTada, ResultOf as TadaResult, VariablesOf as TadaVariables } from "gql.tada";
import type { Introspection, Scalars } from "./schema.generated.ts";
import type { TypedDocument } from "./transport.ts";

declare const tada: initGraphQLTada<{ introspection: Introspection; scalars: Scalars; disableMasking: true }>;

// gql.tada does not export the type that it infers, so it is read off the function's last overload.
// @ts-expect-error The first overload is for a pre-computed cache, which is not used here.
type Parsed<Text extends string> = ReturnType<typeof tada<Text, []>>;

/** Types a document from the schema. At run time it is only the text. */
export function graphql<const Text extends string>(
  text: Text,
): TypedDocument<TadaResult<Parsed<Text>>, TadaVariables<Parsed<Text>>> {
  return text;
}
