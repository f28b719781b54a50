// Writes src/client/schema.generated.ts from the printed schema: a named type for each enum and input,
// and the introspection type from which `graphql()` works out a document's result.
import { readFileSync, writeFileSync } from "node:fs";
import { minifyIntrospection, preprocessIntrospection } from "@gql.tada/internal/introspection";
import {
  buildSchema,
  introspectionFromSchema,
  isEnumType,
  isInputObjectType,
  isListType,
  isNonNullType,
  isRequiredInputField,
  isScalarType,
} from "graphql";

const SCALARS = { Boolean: "boolean", Int: "number", Float: "number", JSON: "Json" };

const schema = buildSchema(readFileSync(process.argv[2] ?? "schema/schema.graphql", "utf8"));
const types = Object.values(schema.getTypeMap())
  .filter((type) => !type.name.startsWith("__"))
  .sort((a, b) => (a.name < b.name ? -1 : 1));

function comment({ description }, indent = "") {
  return description ? `${indent}/** ${description.replaceAll("*/", "*\\/").replace(/\s+/g, " ")} */\n` : "";
}

function reference(type) {
  const inner = isNonNullType(type) ? type.ofType : type;
  let text = inner.name;
  if (isListType(inner)) text = `Array<${reference(inner.ofType)}>`;
  else if (isScalarType(inner)) text = SCALARS[inner.name] ?? "string";
  return isNonNullType(type) ? text : `${text} | null`;
}

function declareField(field) {
  const name = isRequiredInputField(field) ? field.name : `${field.name}?`;
  return `${comment(field, "  ")}  ${name}: ${reference(field.type)};\n`;
}

function declare(type) {
  const body = isEnumType(type)
    ? type
        .getValues()
        .map((value) => `"${value.name}"`)
        .join(" | ")
    : `{\n${Object.values(type.getFields()).map(declareField).join("")}}`;
  return `${comment(type)}export type ${type.name} = ${body};`;
}

const scalars = types.filter(isScalarType).map(({ name }) => `  ${name}: ${SCALARS[name] ?? "string"};\n`);
const parts = [
  '// Generated from schema/schema.graphql by `npm run schema`. Do not edit.\nimport type { Json } from "../model/json.ts";',
  ...types.filter((type) => isEnumType(type) || isInputObjectType(type)).map(declare),
  `export type Scalars = {\n${scalars.join("")}};`,
  `export type Introspection = ${preprocessIntrospection(minifyIntrospection(introspectionFromSchema(schema)))};`,
];
writeFileSync("src/client/schema.generated.ts", `${parts.join("\n\n")}\n`);
