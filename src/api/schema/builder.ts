import SchemaBuilder from "@pothos/core";
import { GraphQLError, valueFromASTUntyped } from "graphql";
import type { Json } from "../../model/json.ts";
import type { Context } from "../context.ts";

type Shapes = {
  Context: Context;
  DefaultFieldNullability: false;
  Scalars: {
    ID: { Input: string; Output: string };
    JSON: { Input: Json; Output: unknown };
    DateTime: { Input: string; Output: string };
  };
};

export const builder = new SchemaBuilder<Shapes>({ defaultFieldNullability: false });

export type Types = typeof builder.$inferSchemaTypes;

builder.queryType({ description: "Reads. Nothing here records, spends or permits anything." });
builder.mutationType({
  description: "Changes. Each that bears on a decision is in the signed ledger before it is answered.",
});
builder.subscriptionType({ description: "News from every server, as server-sent events." });

builder.scalarType("JSON", {
  description: "Any JSON value.",
  serialize: (value) => value,
  parseValue: (value) => value as Json,
  parseLiteral: (node, variables) => JSON.parse(JSON.stringify(valueFromASTUntyped(node, variables) ?? null)) as Json,
});

const RFC_3339 = /^(?!0000)\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d)$/;

builder.scalarType("DateTime", {
  description: "An RFC 3339 timestamp.",
  serialize: (value) => value,
  parseValue: (value) => {
    if (typeof value === "string" && RFC_3339.test(value) && isRealDay(value) && !Number.isNaN(Date.parse(value))) {
      return new Date(value).toISOString();
    }
    throw new GraphQLError("Expected an RFC 3339 timestamp with its offset, such as 2026-01-31T09:00:00Z.");
  },
});

/** `Date` would take the 30th of February for a day in March. */
function isRealDay(timestamp: string): boolean {
  const day = timestamp.slice(0, 10);
  return new Date(day).toJSON()?.startsWith(day) ?? false;
}

/** An enum whose values are their own names, from a map of each to its description. */
export function describedEnum<Value extends string>(
  name: string,
  description: string,
  descriptions: Record<Value, string>,
): PothosSchemaTypes.EnumRef<Types, Value, Value> {
  const values = Object.entries<string>(descriptions).map(([value, text]) => [value, { value, description: text }]);
  return builder.enumType(name, { description, values: Object.fromEntries(values) }) as never;
}
