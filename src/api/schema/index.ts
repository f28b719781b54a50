import type { GraphQLSchema } from "graphql";
import type { Context } from "../context.ts";
import { builder } from "./builder.ts";
import "./history.ts";
import "./approval-context.ts";
import "./audit-holdings.ts";
import "./audit-proofs.ts";
import "./audit-timeline.ts";
import "./authorize.ts";
import "./budgets.ts";
import "./feedback.ts";
import "./fleet.ts";
import "./freezes.ts";
import "./invocations.ts";
import "./ledger.ts";
import "./marks.ts";
import "./people.ts";
import "./policy-activation.ts";
import "./policy-evaluation.ts";
import "./policy-trials.ts";
import "./subscriptions.ts";
import "./voting.ts";

export const schema: GraphQLSchema = builder.toSchema();

// Mutations run one after another, and each one's answer must show what it changed.
for (const field of Object.values(schema.getMutationType()?.getFields() ?? {})) {
  const { resolve } = field;
  field.resolve = (source, args, context: Context, info) => {
    context.load.clear();
    return resolve?.(source, args, context, info);
  };
}
