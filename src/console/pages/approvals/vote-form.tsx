import { Check, CheckCheck, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { ApproveInput, NamedAccountInput } from "../../../client/schema.generated.ts";
import { verbOf } from "../../../model/kind.ts";
import { badInput } from "../../../model/limits.ts";
import { useChange } from "../../api/queries.ts";
import { graphql, request } from "../../api/transport.ts";
import { useViewer } from "../../api/viewer.ts";
import { Checkbox, Input, lifetimesUpTo, Select, TextArea, textIn } from "../../ui/form.tsx";
import { Notice } from "../../ui/layout.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { Failure } from "../../ui/states.tsx";
import { Code, plural, Text } from "../../ui/text.tsx";
import { duration } from "../../ui/time.tsx";
import type { Asked, Standing } from "./request.ts";

const APPROVE = graphql("mutation ($input: ApproveInput!) { approve(input: $input) { id } }");

const REJECT = graphql("mutation ($id: ID!, $comment: String) { reject(id: $id, comment: $comment) { id } }");

export function VoteForm({ asked, standing: { terms } }: { asked: Asked; standing: Standing }): ReactNode {
  const { groups } = useViewer();
  const form = useRef<HTMLFormElement>(null);
  const [offer, setOffer] = useState({ uses: 1, seconds: terms.validSeconds, isShared: false });
  const field = (name: string): HTMLInputElement => form.current?.elements.namedItem(name) as HTMLInputElement;
  const vote = useChange(async (kind: "approve" | "always" | "reject"): Promise<unknown> => {
    const data = new FormData(form.current as HTMLFormElement);
    if (kind !== "reject") return request(APPROVE, { input: { ...inputOf(asked, data), always: kind === "always" } });
    return request(REJECT, { id: asked.id, comment: textIn(data, "comment") });
  });
  const missing = terms.groups.find((anyOf) => !anyOf.some((group) => groups.includes(group)));
  const replaced = asked.changes.some(({ field }) => field.startsWith("account")) ? earlierAccount(asked) : null;
  useShortcuts({
    a: () => field("approve").focus(),
    r: () => field("reject").focus(),
    c: () => field("comment").focus(),
  });

  return (
    <form
      ref={form}
      className="stack tight"
      onSubmit={(event) => event.preventDefault()}
      onChange={({ currentTarget }) => {
        const data = new FormData(currentTarget);
        const isShared = data.has("earlier") || textIn(data, "accounts") !== null;
        setOffer({ uses: Number(data.get("uses") || 1), seconds: Number(data.get("seconds")), isShared });
      }}
    >
      <TextArea
        name="comment"
        label={terms.comment ? "Comment (needed to approve)" : "Comment"}
        placeholder="The agent reads this"
        required={terms.comment}
        maxLength={10_000}
        onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
      />
      <details onInvalid={({ currentTarget }) => currentTarget.setAttribute("open", "")}>
        <summary>
          Terms: {plural(offer.uses, "use")} within {duration(offer.seconds)}
          {offer.isShared && ", other accounts too"}
        </summary>
        <div className="stack tight">
          <div className="pair">
            <Input
              name="uses"
              label={`Uses (up to ${terms.maxUses})`}
              type="number"
              min={1}
              max={terms.maxUses}
              defaultValue={1}
            />
            <Select
              name="seconds"
              label="Valid for"
              options={lifetimesUpTo(terms.validSeconds)}
              defaultValue={terms.validSeconds}
            />
          </div>
          {terms.otherAccounts && replaced && (
            <Checkbox name="earlier">
              Also for the earlier account, <Text>{replaced.id}</Text>
            </Checkbox>
          )}
          {terms.otherAccounts && (
            <Input
              name="accounts"
              label="Other accounts that may use it"
              hint="Each as provider:id, with commas or spaces between."
            />
          )}
        </div>
      </details>
      {missing && (
        <Notice tone="plain">
          <Text>{`Only the group ${missing.join(" or ")} may approve this. You may still reject it.`}</Text>
        </Notice>
      )}
      <Failure error={vote.error} />
      <div className="pair">
        <button
          type="button"
          name="approve"
          className="primary"
          disabled={vote.isPending || missing !== undefined || asked.operation.erased}
          // The second half of a double click was meant for whatever stood here before.
          onClick={({ detail }) => detail < 2 && form.current?.reportValidity() && vote.mutate("approve")}
        >
          <Check /> Approve
        </button>
        <button
          type="button"
          name="reject"
          disabled={vote.isPending}
          onClick={({ detail }) => detail < 2 && vote.mutate("reject")}
        >
          <X /> Reject
        </button>
      </div>
      {asked.remembers.length > 0 && (
        <div className="piece stack tight">
          <p className="muted">
            Always also allows this for every agent and task in <Text>{asked.requestedIn.project}</Text>, until it is
            revoked:
          </p>
          <ul className="items" aria-label="What Always remembers">
            {asked.remembers.map((kind) => (
              <li key={`${kind.action} ${kind.pattern}`}>
                <span>
                  {verbOf(kind)} <Code>{kind.pattern}</Code>
                </span>
              </li>
            ))}
          </ul>
          <button
            type="button"
            disabled={vote.isPending || missing !== undefined}
            onClick={({ detail }) => detail < 2 && form.current?.reportValidity() && vote.mutate("always")}
          >
            <CheckCheck /> Always
          </button>
        </div>
      )}
      <p className="keys">
        <kbd>A</kbd> or <kbd>R</kbd>, then <kbd>Enter</kbd>. <kbd>C</kbd> comments, <kbd>Esc</kbd> leaves.
      </p>
    </form>
  );
}

function inputOf(asked: Asked, form: FormData): ApproveInput {
  const earlier = form.has("earlier") ? earlierAccount(asked) : null;
  return {
    id: asked.id,
    comment: textIn(form, "comment"),
    uses: Number(form.get("uses") || 1),
    validForSeconds: Number(form.get("seconds")),
    accounts: [...(earlier ? [earlier] : []), ...accountsIn(textIn(form, "accounts") ?? "")],
  };
}

function earlierAccount({ replaces }: Asked): NamedAccountInput | null {
  const account = replaces?.requestedIn.principal.account;
  return account ? { provider: account.provider, id: account.id, organization: account.organization } : null;
}

function accountsIn(typed: string): NamedAccountInput[] {
  const words = typed.replace(/\s*:\s*/g, ":").match(/[^\s,;]+/g) ?? [];
  return words.map((word) => {
    const [, provider, id] = /^([^:]+):(.+)$/.exec(word) ?? [];
    if (!provider || !id) throw badInput(`Write the account ${word} as provider:id, such as anthropic:account-b.`);
    return { provider, id };
  });
}
