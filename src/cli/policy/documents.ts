import { graphql } from "../../client/graphql.ts";

/** For a call in which the server compiles or evaluates a policy. */
export const SLOW = { timeoutMs: 180_000 };

export const REVISION = graphql(`
  query ($id: String!) {
    policyRevision(id: $id) {
      id shortId at author comment builtIn active version outdated provenance module
      settings settingsFile settingsYaml files { path text builtIn }
    }
  }
`);

export const EVALUATE = graphql(`
  query ($revision: String, $draft: PolicyDraftInput, $decision: ID, $input: JSON) {
    evaluatePolicy(revision: $revision, draft: $draft, decision: $decision, input: $input) {
      revision input verdict decision { id outcome policyRevision readerVersion operation { redacted } }
    }
  }
`);
