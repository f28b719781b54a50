// Selections that several pages share, and the types that they give.
import { graphql, type ResultOf } from "./transport.ts";

export const PRINCIPAL = "principal { caller person name account { provider id organization assurance issuer } }";

export const REASONS = "reasons { code message }";

export const RULINGS = "rulings { effect rule part message }";

export const OPERATION =
  "operation { action targets params snapshot digest redacted erased parts { action targets understood } }";

export const OPERATION_SUMMARY = "operation { action summary { text omitted } }";

export const SESSION = `{ id project agent role task thread conversation openedAt ${PRINCIPAL}
  contract { workspace host goal tools } parent { agent role } }` as const;

export const CONTINUITY = `continuity { conversation { status ${REASONS} } authority { status ${REASONS} }
  principal { status ${REASONS} } attribution { status ${REASONS} } }` as const;

export const RECENT_SESSIONS = graphql(
  `{ sessions(first: 200) { nodes { project task agent role openedAt ${PRINCIPAL} } } }`,
);

export type Recent = ResultOf<typeof RECENT_SESSIONS>["sessions"]["nodes"][number];

const SHAPES = graphql(`{ decision(id: "") { ${OPERATION} ${RULINGS} ${CONTINUITY} ${REASONS} session ${SESSION} } }`);

type Shapes = NonNullable<ResultOf<typeof SHAPES>["decision"]>;

export type Operation = Shapes["operation"];
export type Ruling = Shapes["rulings"][number];
export type Reason = Shapes["reasons"][number];
export type Continuity = Shapes["continuity"];
export type Session = NonNullable<Shapes["session"]>;
export type Principal = Session["principal"];
export type Account = NonNullable<Principal["account"]>;
