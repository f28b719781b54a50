import {
  findKeyUses,
  findRenewals,
  findStops,
  type Installation,
  listInstallations,
  STOP_RATE_DAYS,
} from "../../audit/fleet.ts";
import type { Context } from "../context.ts";
import { builder } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { ApiKeyType, ViewerType } from "./identity.ts";

builder.objectFields(ApiKeyType, (t) => ({
  machine: t.exposeString("machine", {
    nullable: true,
    description: "The machine that `throughline login` enrolled with it.",
  }),
  renews: t.boolean({
    description: "Whether it is renewed, as it is used, for as long as the issuer lets its person in.",
    resolve: async ({ id, revokedAt }, _, { load }) =>
      revokedAt === null && (await load.rows("renewal", id, findRenewals, (row) => row.key_id)).length > 0,
  }),
  lastUsedAt: t.field({
    type: "DateTime",
    nullable: true,
    description: "Its latest call. A call to another server may take a minute to show.",
    resolve: async ({ id }, _, { gate, load }) =>
      (
        await load.rows(
          "use",
          id,
          (_db, ids) => findKeyUses(gate, ids),
          (row) => row.key_id,
        )
      )[0]?.at,
  }),
}));

builder.objectField(ViewerType, "key", (t) =>
  t.field({
    type: ApiKeyType,
    nullable: true,
    description: "The API key in use. Null for an issuer's token.",
    resolve: ({ keyId }, _, { gate }) => (keyId === null ? null : gate.views.current().key("id", keyId)),
  }),
);

const InstallationType = builder.objectRef<Installation>("Installation").implement({
  description: "One agent host on one machine. Its machine, host and version are as the machine reports them.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Names the installation." }),
    key: t.expose("key", { type: ApiKeyType, description: "Its key, which has its person and its expiry." }),
    machine: t.exposeString("machine", { description: "The machine's name." }),
    host: t.exposeString("host", {
      nullable: true,
      description: "Null on an enrolled machine whose hooks have not called yet.",
    }),
    version: t.exposeString("version", {
      nullable: true,
      description: "The version of Throughline that its hooks run.",
    }),
    lastSeenAt: t.expose("seenAt", { type: "DateTime", nullable: true, description: "When a hook last called." }),
    calls: t.int({
      description: `The decisions of its caller and agent in the last ${STOP_RATE_DAYS} days.`,
      resolve: (installation, _, context) => total(installation, "calls", context),
    }),
    stops: t.int({
      description: "How many of those were not ALLOW.",
      resolve: (installation, _, context) => total(installation, "stops", context),
    }),
  }),
});

async function total({ key, agent }: Installation, count: "calls" | "stops", { gate, load }: Context): Promise<number> {
  const rows = await load.rows(
    "stops",
    `key:${key.subject}`,
    (_db, callers) => findStops(gate, callers),
    (row) => row.caller,
  );
  return rows.reduce((sum, row) => sum + (agent !== null && row.agent === agent ? row[count] : 0), 0);
}

const InstallationFilter = builder.inputType("InstallationFilter", {
  description: "Every field that is given must match.",
  fields: (t) => ({ person: t.string({ description: "The person behind it." }) }),
});

const InstallationConnection = connectionOf(InstallationType);

builder.queryField("installations", (t) =>
  t.field({
    type: InstallationConnection,
    description:
      "The fleet, newest first: those whose key is not revoked and is no wider than the caller's. Takes ADMIN or AUDIT.",
    args: { filter: t.arg({ type: InstallationFilter, description: "Which installations." }), ...pageArgs(t.arg) },
    resolve: (_, { filter, ...page }, { gate, credential }) =>
      listInstallations(gate, credential, { ...filter, ...page }),
  }),
);
