import type { ArgBuilder, ArgumentRef, ObjectRef } from "@pothos/core";
import { DEFAULT_PAGE_ROWS, type Page } from "../../store/paging.ts";
import { builder, type Types } from "./builder.ts";

const PageInfoType = builder.objectRef<Page<unknown>>("PageInfo").implement({
  description: "Where a page ends.",
  fields: (t) => ({
    hasNextPage: t.exposeBoolean("hasNextPage", { description: "Whether more rows follow." }),
    endCursor: t.string({
      description: "Pass it as `after` for the next page. Null on an empty page.",
      nullable: true,
      resolve: ({ edges }) => edges.at(-1)?.cursor,
    }),
  }),
});

/** The type of a page of nodes. */
export function connectionOf<Node>(node: ObjectRef<Types, Node>): ObjectRef<Types, Page<Node>> {
  const edge = builder.objectRef<Page<Node>["edges"][number]>(`${node.name}Edge`).implement({
    description: `One ${node.name} and its place in a list.`,
    fields: (t) => ({
      cursor: t.string({ description: "Pass it as `after` for the rows that follow.", resolve: (row) => row.cursor }),
      node: t.field({ type: node, description: "The row.", resolve: (row) => row.node as never }),
    }),
  });
  return builder.objectRef<Page<Node>>(`${node.name}Connection`).implement({
    description: `A page of a list of ${node.name}.`,
    fields: (t) => ({
      edges: t.field({ type: [edge], description: "The rows, with their cursors.", resolve: (page) => page.edges }),
      nodes: t.field({
        type: [node],
        description: "The rows alone.",
        resolve: (page) => page.edges.map((row) => row.node) as never,
      }),
      pageInfo: t.field({ type: PageInfoType, description: "Where the page ends.", resolve: (page) => page }),
    }),
  });
}

type Optional<Value> = ArgumentRef<Types, Value | null | undefined>;

export function pageArgs(arg: ArgBuilder<Types>): { first: Optional<number>; after: Optional<string> } {
  return {
    first: arg.int({ description: `How many rows. ${DEFAULT_PAGE_ROWS} by default.` }),
    after: arg.string({ description: "The cursor after which to start." }),
  };
}
