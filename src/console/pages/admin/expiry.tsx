import type { ReactNode } from "react";
import { Badge } from "../../ui/badge.tsx";
import { Moment } from "../../ui/time.tsx";

/** For a table's cell. */
export function Expiry({
  of: { expiresAt, renews },
}: {
  of: { expiresAt: string | null; renews: boolean };
}): ReactNode {
  if (expiresAt === null) return <span className="muted">Never</span>;
  return (
    <>
      {Date.parse(expiresAt) > Date.now() ? <Moment at={expiresAt} /> : <Badge tone="warn">Expired</Badge>}
      {renews && <small>renews when used</small>}
    </>
  );
}
