import { useGraph } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { may, useViewer } from "../../api/viewer.ts";

const WAITING = graphql(`{
  approvals(filter: { status: PENDING }, first: 99) { nodes { id votes { name } } pageInfo { hasNextPage } }
}`);

/** How many requests wait, as a label, and those of them on which the viewer has not yet voted. */
export function useWaiting(): { count: string | null; unvoted: string[] } {
  const viewer = useViewer();
  const { data } = useGraph(WAITING, {}, { live: true, enabled: may(viewer, "APPROVE", "AUDIT") });
  const nodes = data?.approvals.nodes ?? [];
  return {
    count: nodes.length === 0 ? null : `${nodes.length}${data?.approvals.pageInfo.hasNextPage ? "+" : ""}`,
    unvoted: nodes.filter(({ votes }) => votes.every(({ name }) => name !== viewer.name)).map(({ id }) => id),
  };
}
