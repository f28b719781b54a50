// An entry as an OCSF API Activity event.
import { type Activity, activityOf } from "../../model/traits.ts";
import type { Summary } from "./summary.ts";

const CLASS_UID = 6003;
const PRODUCT = { name: "Throughline", vendor_name: "Throughline" };

const ACTIVITIES: Record<Activity, number> = { Create: 1, Update: 3, Delete: 4, Other: 99 };

const STATUSES: Record<string, [id: number, caption: string]> = {
  DENY: [2, "Failure"],
  FAILED: [2, "Failure"],
  UNKNOWN: [0, "Unknown"],
  REQUIRE_APPROVAL: [99, "Approval required"],
};

function severityOf({ type, outcome, codes }: Summary): [id: number, caption: string] {
  if (outcome === "DENY" || codes?.includes("INVALID_CLAIM") || type === "freeze.set") return [3, "Medium"];
  return outcome === "REQUIRE_APPROVAL" ? [2, "Low"] : [1, "Informational"];
}

/** A field that is undefined is left out of the JSON. */
export function ocsfEvent(summary: Summary, ledger: string): object {
  const { index, at, type, actor, id, project, agent, role, task, thread, session, provider, account } = summary;
  const { action, targets, params, outcome, codes, comment, erased, entry } = summary;
  const activity = activityOf(type);
  const [status_id, status] = STATUSES[outcome ?? ""] ?? [1, "Success"];
  const [severity_id, severity] = severityOf(summary);
  return {
    metadata: {
      sequence: index,
      uid: `${ledger}/${index}`,
      version: "1.3.0",
      product: PRODUCT,
      log_name: ledger,
      event_code: type,
    },
    time: Date.parse(at),
    category_uid: 6,
    category_name: "Application Activity",
    class_uid: CLASS_UID,
    class_name: "API Activity",
    activity_id: ACTIVITIES[activity],
    activity_name: activity === "Other" ? type : activity,
    type_uid: CLASS_UID * 100 + ACTIVITIES[activity],
    ...{ severity_id, severity, status_id, status },
    status_code: outcome ?? undefined,
    status_detail: codes?.join(" ") || undefined,
    message: [type, action, outcome].filter(Boolean).join(" "),
    actor: {
      user: {
        uid: actor,
        name: summary.person,
        account: account ? { uid: account, type_id: 99, type: provider } : undefined,
      },
      session: session ? { uid: session } : undefined,
    },
    api: { operation: action ?? type, service: { name: PRODUCT.name }, request: id ? { uid: id } : undefined },
    // The ledger keeps no network address.
    src_endpoint: { svc_name: agent ?? actor },
    resources: targets?.length ? targets.map((name) => ({ name })) : undefined,
    // Free-form values go as text, because a SIEM that maps fields by their type drops an event that disagrees.
    unmapped: {
      ...{ project, agent, role, task, thread, comment, erased },
      ...{ approval: summary.approval, receipt: summary.receipt, operation: summary.operation, policy: summary.policy },
      params: params == null ? undefined : JSON.stringify(params),
      entry: JSON.stringify(entry),
    },
  };
}
