/** A freeze stops every call that matches all of its fields that are set. */
export type FreezeTarget = {
  id: string;
  project: string | null;
  agent: string | null;
  caller: string | null;
  person?: string;
  account: { provider: string; id: string } | null;
};

export type Freeze = FreezeTarget & {
  index: number;
  frozenAt: string;
  frozenBy: string;
  liftedAt: string | null;
};
