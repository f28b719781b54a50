export const PERMISSIONS = ["ACT", "APPROVE", "AUDIT", "EDIT_POLICY", "ADMIN"] as const;

export type Permission = (typeof PERMISSIONS)[number];

export const ASSURANCES = ["ATTESTED", "VERIFIED"] as const;

export type Assurance = (typeof ASSURANCES)[number];

/** A provider account that a trusted issuer signed for, or that an entitled caller vouched for. */
export type Account = {
  provider: string;
  id: string;
  organization: string | null;
  assurance: Assurance;
  issuer: string | null;
};

/** An account as an approver names it. With no organization, it is that account in any. */
export type NamedAccount = { provider: string; id: string; organization: string | null };

export function accountName({
  provider,
  id,
  organization,
}: Omit<NamedAccount, "organization"> & Partial<NamedAccount>): string {
  return `${provider}:${id}${organization == null ? "" : ` in ${organization}`}`;
}

/** Who executes. A caller's name starts with its source: `key:SUBJECT` or `oidc:ISSUER#SUB`. */
export type Principal = { caller: string; person?: string; account: Account | null };

/** What a credential may do. For projects, agents and roles, null means any and an empty list means none. */
export type Scope = {
  permissions: Permission[];
  groups: string[];
  projects: string[] | null;
  agents: string[] | null;
  roles: string[] | null;
  attests: string[];
};

/** An authenticated caller. */
export type Credential = Scope & {
  caller: string;
  /** Who holds it or, for an agent, who is behind it. */
  person: string | null;
  /** Set when it was not shown, and a channel vouched for its person: `slack:WORKSPACE/USER`. */
  via?: string;
  /** The API key behind it, which can be revoked. Null for an issuer's token. */
  keyId: string | null;
  /** In milliseconds. Null for one that lasts until it is revoked. */
  expiresAt: number | null;
};

export type ApiKey = Scope & {
  id: string;
  index: number;
  subject: string;
  person: string | null;
  expiresAt: string | null;
  /** Set on the key of an enrolled machine. */
  machine: string | null;
  createdAt: string;
  createdBy: string;
  revokedAt: string | null;
};
