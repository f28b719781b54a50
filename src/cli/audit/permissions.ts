import { graphql } from "../../client/graphql.ts";
import type { Permission } from "../../model/principal.ts";
import { describeLimit } from "../access/scope.ts";
import { connect } from "../connect.ts";
import { type ListOptions, pagesOf, printList } from "../terminal/pages.ts";
import { filterOf } from "./filters.ts";
import { when } from "./history.ts";

const HOLDINGS = graphql(`
  query ($filter: HoldingFilter, $first: Int, $after: String) {
    holdings(filter: $filter, first: $first, after: $after) {
      nodes {
        index kind caller person keyId givenBy from until end
        scopes { from permissions groups projects agents roles attests }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export async function permissions(options: ListOptions & { permission?: Permission }): Promise<void> {
  const filter = { ...filterOf(options, null), permission: options.permission };
  const headings = ["CALLER", "PERSON", "THROUGH", "FROM", "UNTIL", "GIVEN BY", "HELD"];
  await printList(pagesOf(connect(), HOLDINGS, { filter }), options, headings, (holding) => {
    const { caller, person, kind, from, until, end, givenBy, scopes } = holding;
    const held = scopes.map(({ from, permissions, groups, projects, agents, roles }, position) => {
      const limits = Object.entries({ projects, agents, roles, groups: groups.length > 0 ? groups : null });
      const clauses = limits.flatMap(([name, names]) => (names ? `${name} ${describeLimit(names)}` : []));
      return `${position > 0 ? `from ${when(from)} ` : ""}${[permissions.join(", "), ...clauses].join("; ")}`;
    });
    const ending = until === null ? "-" : [when(until), end].filter(Boolean).join(" ");
    return [caller, person ?? "-", kind, when(from), ending, givenBy ?? "-", held.join(" | ")];
  });
}
