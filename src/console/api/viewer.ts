import { createContext, useContext } from "react";
import type { Permission } from "../../model/principal.ts";
import { graphql, type ResultOf } from "./transport.ts";

export const VIEWER = graphql("{ viewer { caller person name keyId permissions groups projects agents roles } }");

export type Viewer = ResultOf<typeof VIEWER>["viewer"];

export const ViewerContext = createContext<Viewer | null>(null);

export function useViewer(): Viewer {
  return useContext(ViewerContext) as Viewer;
}

/** Decides only what is offered. The server checks each call for itself. */
export function may({ permissions }: Viewer, ...anyOf: Permission[]): boolean {
  return anyOf.some((permission) => permissions.includes(permission));
}

export function isUnlimited({ projects, agents, roles }: Viewer): boolean {
  return projects === null && agents === null && roles === null;
}
