import { type CustomTypesConfig, TypeOverrides, types } from "pg";

type Parser = (text: string) => unknown;

const OID = { int8: 20, int8Array: 1016, textArray: 1009, timestamptz: 1184, timestamptzArray: 1185 } as const;

const standardParser = types.getTypeParser as (oid: number) => Parser;

function parseInt8(text: string): number {
  const value = Number(text);
  if (!Number.isSafeInteger(value)) throw new RangeError(`The bigint ${text} is too large to read exactly.`);
  return value;
}

function parseTimestamp(text: string): string {
  return (standardParser(OID.timestamptz)(text) as Date).toISOString();
}

function arrayOf(parse: Parser): Parser {
  const convert = (item: unknown): unknown =>
    Array.isArray(item) ? item.map(convert) : item === null ? null : parse(item as string);
  return (text) => convert(standardParser(OID.textArray)(text));
}

/** How columns are read on our connections. The parsers that `pg` shares with the rest of the process are left alone. */
export function columnTypes(): CustomTypesConfig {
  const overrides = new TypeOverrides();
  overrides.setTypeParser(OID.int8, parseInt8);
  overrides.setTypeParser(OID.int8Array, arrayOf(parseInt8));
  overrides.setTypeParser(OID.timestamptz, parseTimestamp);
  overrides.setTypeParser(OID.timestamptzArray, arrayOf(parseTimestamp));
  return overrides as CustomTypesConfig;
}
