import { covers, forbidden, requirePermission } from "../../identity/access.ts";
import { notFound } from "../../model/errors.ts";
import { checkId } from "../../model/limits.ts";
import type { Mark } from "../../model/mark.ts";
import type { Credential } from "../../model/principal.ts";
import { commentOf } from "../approvals/votes.ts";
import { commitAs } from "../commit.ts";
import type { Gate } from "../gate.ts";
import { findMarks } from "./records.ts";

export function clearMark(gate: Gate, credential: Credential, id: string, comment?: string | null): Promise<Mark> {
  requirePermission(credential, "APPROVE");
  checkId("id", id, gate.limits.identifierLength);
  const content = commentOf(comment);
  return commitAs(gate, credential, async ({ db, append }, view) => {
    const [mark] = await findMarks(db, [id]);
    if (!mark || !covers(credential, mark)) throw notFound("mark", id);
    if (mark.cleared) return mark;
    const groups = (await view.policy()).marks.get(mark.name)?.clearedBy;
    if (groups && !groups.some((group) => credential.groups.includes(group))) {
      throw forbidden(`Only someone in the group ${groups.join(" or ")} may clear the mark ${mark.name}.`);
    }
    const { index, at } = append({ type: "mark.cleared", mark: id }, credential.caller, content);
    return { ...mark, cleared: { index, at, by: credential.caller } };
  });
}
