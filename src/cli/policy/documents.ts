import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { notFound } from "../../model/errors.ts";
import { connect } from "../connect.ts";

/** For a call in which the server compiles or evaluates a policy. */
export const SLOW = { timeoutMs: 180_000 };

const REVISION = graphql(`
  query ($id: String!) {
    policyRevision(id: $id) {
      id shortId at author authorName comment builtIn active version outdated provenance module
      settings settingsFile settingsYaml files { path text builtIn }
    }
  }
`);

export const EVALUATE = graphql(`
  query ($revision: String, $draft: PolicyDraftInput, $decision: ID, $input: JSON) {
    evaluatePolicy(revision: $revision, draft: $draft, decision: $decision, input: $input) {
      revision input verdict partial decision { id outcome policyRevision readerVersion operation { redacted } }
    }
  }
`);

export async function fetchRevision(name: string): Promise<NonNullable<ResultOf<typeof REVISION>["policyRevision"]>> {
  const { policyRevision } = await request(connect(), REVISION, { id: name });
  if (!policyRevision) throw notFound("policy revision", name);
  return policyRevision;
}
