import type { GraphQLSchema } from "graphql";
import { requireStillValid } from "../../gate/access/authenticate.ts";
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

/** Agents wait for these. They do and tell nothing outside their commit, where the credential is checked. */
const CHECKED_IN_COMMIT_ALONE = new Set(["authorize", "authorizeMany", "recordInvocation", "approve"]);

// Mutations run one after another, and each one's answer must show what it changed.
for (const field of Object.values(schema.getMutationType()?.getFields() ?? {})) {
  const { resolve } = field;
  field.resolve = (source, args, context: Context, info) => {
    context.load.clear();
    const start = (): unknown => resolve?.(source, args, context, info);
    return CHECKED_IN_COMMIT_ALONE.has(field.name) ? start() : requireValidNow(context).then(start);
  };
}

/** Another server may have revoked the key, and a mutation can work or answer before it commits, or commit nothing. */
async function requireValidNow({ gate, credential }: Context): Promise<void> {
  await requireStillValid(await gate.views.fresh(), credential, gate.now());
}
