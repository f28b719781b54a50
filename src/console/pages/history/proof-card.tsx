import type { ReactNode } from "react";
import { useGraph } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { CopyButton } from "../../ui/form.tsx";
import { Card, Facts, Notice } from "../../ui/layout.tsx";
import { Listing } from "../../ui/listing.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Code, plural } from "../../ui/text.tsx";

export const INTEGRITY = graphql("query ($id: ID!) { record: decision(id: $id) { integrity { problems } } }");

const PROOF = graphql(`query ($id: ID!) {
  decision(id: $id) { proof { index size body leafHash hashes checkpoint } }
  ledger { verifierKey }
}`);

export function ProofCard({ decision: id }: { decision: string }): ReactNode {
  const problems = useGraph(INTEGRITY, { id }).data?.record?.integrity.problems;
  return (
    <Card title="Proof">
      {problems?.length === 0 && (
        <Notice tone="good" title="The server finds it as it was signed">
          So are its session, request, votes, standing grants, marks and runs. To check without trusting the server,
          export it and run <code>throughline audit verify</code>.
        </Notice>
      )}
      {Boolean(problems?.length) && <Notice tone="bad" title="This record is not as it was signed" />}
      <Loaded query={useGraph(PROOF, { id })}>
        {({ decision, ledger }) => {
          if (!decision) return null;
          const { proof } = decision;
          return (
            <>
              <Facts
                of={{
                  Entry: `${proof.index}, in a ledger of ${proof.size}`,
                  "Leaf hash": <Code>{proof.leafHash}</Code>,
                  "Verifier key": <Code>{ledger.verifierKey}</Code>,
                }}
              />
              <div className="piece">
                <h3>Signed checkpoint</h3>
                <Listing text={proof.checkpoint ?? ""} />
              </div>
              <details>
                <summary>
                  The entry, and the {plural(proof.hashes.length, "hash", "hashes")} from it to the root
                </summary>
                <div className="stack tight">
                  <Listing text={proof.body} language="json" />
                  <Listing text={proof.hashes.join("\n")} />
                  <div>
                    <CopyButton text={JSON.stringify(proof)}>Copy the proof</CopyButton>
                  </div>
                </div>
              </details>
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
