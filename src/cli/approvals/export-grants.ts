import { stringify } from "yaml";
import { graphql } from "../../client/graphql.ts";
import { connect } from "../connect.ts";
import { collect, pagesOf } from "../terminal/pages.ts";
import { type JsonOptions, printJson } from "../terminal/print.ts";

const REMEMBERED = graphql(`
  query ($filter: StandingGrantFilter, $first: Int, $after: String) {
    standingGrants(filter: $filter, first: $first, after: $after) {
      nodes { action targets rememberedBy session { project } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

type ExportOptions = JsonOptions & { project?: string; terminal?: boolean };

/** Prints what is remembered as settings. A host's word is left out unless asked for, since settings bind everyone. */
export async function exportGrants({ project, terminal, json }: ExportOptions): Promise<void> {
  const projects = new Map<string, Record<string, string[]>>();
  const pages = pagesOf(connect(), REMEMBERED, { filter: { project, active: true, remembered: true } });
  for (const { action, targets, rememberedBy, session } of await collect(pages, Number.POSITIVE_INFINITY)) {
    if (rememberedBy === "TERMINAL" && !terminal) continue;
    const kinds = projects.get(session.project) ?? {};
    projects.set(session.project, { ...kinds, [action]: [...new Set([...(kinds[action] ?? []), ...targets])].sort() });
  }
  const settings = { approvals: { remembered: Object.fromEntries(projects) } };
  if (json) printJson(settings);
  else process.stdout.write(stringify(settings, { sortMapEntries: true }));
}
