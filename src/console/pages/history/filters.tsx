// The filters live in the address, so that any view of the history can be shared or kept.
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import type { DecisionFilter } from "../../../client/schema.generated.ts";
import { PERMISSIONS } from "../../../model/principal.ts";
import { now } from "../../api/clock.ts";
import { RECENT_SESSIONS, type Recent } from "../../api/fields.ts";
import { useGraph } from "../../api/queries.ts";
import { STATES } from "../../ui/badge.tsx";
import { Input, Select } from "../../ui/form.tsx";
import { Text } from "../../ui/text.tsx";

export const OUTCOMES = ["ALLOW", "REQUIRE_APPROVAL", "DENY"] as const;

const LABELS = {
  project: "Project",
  task: "Task",
  agent: "Agent",
  account: "Account",
  action: "Action",
  outcome: "Outcome",
  broken: "Broken continuity",
  target: "Target",
  code: "Reason code",
  role: "Role",
  thread: "Thread",
  person: "Person",
  caller: "Caller",
  provider: "Provider",
  approver: "Approver",
  session: "Session",
  approval: "Approval",
  policyRevision: "Policy revision",
  since: "From",
  until: "Until",
  permission: "Permission",
};

export type FilterName = keyof typeof LABELS;

export const DECISION_FILTERS = Object.keys(LABELS).filter((name) => name !== "permission") as FilterName[];

const CHOICES: Partial<Record<FilterName, [string, string][]>> = {
  outcome: OUTCOMES.map((outcome) => [outcome, STATES[outcome][0]]),
  permission: PERMISSIONS.map((permission) => [permission, permission]),
  broken: ["conversation", "authority", "principal", "attribution"].map((question) => [question, question]),
};

/** A filter must match exactly, so these offer the names in recent sessions. */
const SUGGESTED: Partial<Record<FilterName, (session: Recent) => string | undefined>> = {
  project: ({ project }) => project,
  task: ({ task }) => task,
  agent: ({ agent }) => agent,
  role: ({ role }) => role,
  account: ({ principal }) => principal.account?.id,
  provider: ({ principal }) => principal.account?.provider,
  person: ({ principal }) => principal.person ?? undefined,
  caller: ({ principal }) => principal.caller,
};

const PERIODS: [string, string][] = [
  ["1", "24 hours"],
  ["7", "7 days"],
  ["30", "30 days"],
  ["90", "90 days"],
  ["all", "All time"],
];

const ALWAYS_SHOWN = 5;

/** The filter that the address holds. A value that makes no sense is passed on, for the server to name. */
export function useFilter(names: FilterName[]): DecisionFilter {
  const [search] = useSearchParams();
  const { broken, ...given } = Object.fromEntries(givenIn(search, names));
  const since = given.since ?? (given.until ? undefined : startOf(periodIn(search)));
  return { ...given, ...(since && { since }), ...(broken && { continuity: { [broken]: "BROKEN" } }) };
}

export function withParams(search: URLSearchParams, changes: Record<string, string | null>): string {
  const entries = Object.entries({ ...Object.fromEntries(search), ...changes });
  return `?${new URLSearchParams(entries.filter((entry): entry is [string, string] => Boolean(entry[1])))}`;
}

export function Filters({ names }: { names: FilterName[] }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const given = givenIn(search, names);
  const recent = useGraph(RECENT_SESSIONS, {}).data?.sessions.nodes ?? [];
  const hasDates = given.some(([name]) => name === "since" || name === "until");
  const first = names.slice(0, ALWAYS_SHOWN).filter((name) => !isDate(name));
  const apply = (fields: [string, FormDataEntryValue][]): void => {
    const changes = fields.map(([name, value]) => [name, fromField(name, String(value).trim())]);
    // Leaving a field and sending its form come one after the other, before the page is drawn again.
    const current = new URLSearchParams(location.search);
    const next = withParams(current, Object.fromEntries(changes));
    if (next !== withParams(current, {})) setSearch(next);
  };
  const field = (name: FilterName): ReactNode => {
    const value = search.get(name) ?? "";
    const shown = isDate(name) ? localTime(value) : value;
    // What is typed counts once its field is left, so that an export or a link never goes without it.
    const onBlur = ({ target }: { target: { value: string } }): void => {
      if (target.value !== shown) apply([[name, target.value]]);
    };
    const common = { name, label: LABELS[name], defaultValue: shown, onBlur };
    const choices = CHOICES[name];
    // A new key refills the field when the address changes by other means, such as the Back button.
    const key = `${name} ${value}`;
    if (choices) return <Select key={key} {...common} options={[["", "Any"], ...choices]} />;
    if (isDate(name)) return <Input key={key} {...common} type="datetime-local" step={1} />;
    const nameIn = SUGGESTED[name];
    const suggestions = nameIn && recent.flatMap((session) => nameIn(session) ?? []);
    return <Input key={key} {...common} placeholder="Any" suggestions={suggestions} />;
  };
  return (
    <search className="card card-body filters">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          apply([...new FormData(event.currentTarget)]);
        }}
      >
        <div className="fields">
          <Select
            label="Period"
            value={hasDates ? "" : periodIn(search)}
            options={hasDates ? [["", "Custom"], ...PERIODS] : PERIODS}
            onChange={({ target }) => setSearch(withParams(search, { days: target.value, since: null, until: null }))}
          />
          {first.map(field)}
          <button type="submit">Filter</button>
        </div>
        <details>
          <summary>More filters</summary>
          <div className="fields">{names.slice(first.length).map(field)}</div>
        </details>
      </form>
      <div className="row">
        {given.map(([name, value]) => (
          <button
            key={name}
            type="button"
            className="chip"
            onClick={() => setSearch(withParams(search, { [name]: null }))}
          >
            <span className="unseen">Remove the filter</span>
            <Text>{`${LABELS[name]}: ${isDate(name) ? localTime(value).replace("T", " ") || value : value}`}</Text>{" "}
            <X />
          </button>
        ))}
      </div>
    </search>
  );
}

function givenIn(search: URLSearchParams, names: FilterName[]): [FilterName, string][] {
  return names.flatMap((name): [FilterName, string][] =>
    search.get(name) ? [[name, search.get(name) as string]] : [],
  );
}

function periodIn(search: URLSearchParams): string {
  return PERIODS.find(([days]) => days === search.get("days"))?.[0] ?? "7";
}

/** On a whole hour or day, so that the chart's first bar is as wide as the others. */
function startOf(days: string): string | undefined {
  if (days === "all") return undefined;
  const start = new Date(now());
  if (days === "1") start.setHours(start.getHours() - 23, 0, 0, 0);
  else start.setHours(-24 * (Number(days) - 1), 0, 0, 0);
  return start.toISOString();
}

function isDate(name: string): boolean {
  return name === "since" || name === "until";
}

function fromField(name: string, value: string): string {
  return isDate(name) && value !== "" ? (new Date(value).toJSON() ?? value) : value;
}

/** As a datetime-local field takes it. Empty for what is no time. */
function localTime(timestamp: string): string {
  const time = new Date(timestamp);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 19) ?? "";
}
