// Prints the GraphQL schema that the built server serves.
import { mkdirSync, writeFileSync } from "node:fs";
import { printSchema } from "graphql";
import { schema } from "../dist/src/api/schema/index.js";

mkdirSync("schema", { recursive: true });
writeFileSync("schema/schema.graphql", `${printSchema(schema)}\n`);
