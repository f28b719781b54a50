import { UserMinus } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, request } from "../../api/transport.ts";
import { isUnlimited, may, useViewer } from "../../api/viewer.ts";
import { Action } from "../../ui/dialog.tsx";
import { Input, TextArea, textIn } from "../../ui/form.tsx";

const REMOVE = graphql(
  "mutation ($person: String!, $comment: String) { removePerson(person: $person, comment: $comment) { name known } }",
);

export function RemovePerson(): ReactNode {
  const viewer = useViewer();
  if (!may(viewer, "ADMIN") || !isUnlimited(viewer)) return null;
  const run = async (form: FormData): Promise<void> => {
    const variables = { person: textIn(form, "person") ?? "", comment: textIn(form, "comment") };
    const { name, known } = (await request(REMOVE, variables)).removePerson;
    if (!known) throw new Error(`${name} is barred, but the gate had no trace of that name. Check its spelling.`);
  };
  const button = (
    <>
      <UserMinus /> Remove a person
    </>
  );
  return (
    <Action button={button} title="Remove a person who has left" confirm="Remove them" isDangerous run={run}>
      <p>
        This revokes their keys, their agents' keys, and the grants and unspent approvals that they gave. They cannot
        sign in again until <code>throughline people restore</code>.
      </p>
      <Input name="person" label="Person" hint="Or, for someone who has none, their caller, such as key:ci." required />
      <TextArea name="comment" label="Comment" />
    </Action>
  );
}
