// Settings that are not yet published. They stay in this browser, for the person who typed them.
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useViewer } from "../../api/viewer.ts";
import { Notice } from "../../ui/layout.tsx";

function prefixOf(caller: string): string {
  return `throughline.draft.${JSON.stringify(caller)}.`;
}

/** A person has one draft for each revision that they started from. */
export function useDraftKey(shortId: string): string {
  return `${prefixOf(useViewer().caller)}${shortId}`;
}

/** Leads back to each, since the active revision may no longer be the one that it began from. */
export function Drafts({ except }: { except?: string }): ReactNode {
  const prefix = prefixOf(useViewer().caller);
  const starts = Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
  return starts
    .filter((start) => start !== except)
    .map((start) => (
      <Notice key={start} tone="info">
        You have <Link href={`/policies/edit?from=${start}`}>an unpublished draft</Link>, begun from{" "}
        <code>{start}</code>.
      </Notice>
    ));
}
