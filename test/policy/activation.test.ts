import { sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseEntry } from "../../src/ledger/read.ts";
import { digestOf } from "../../src/model/digest.ts";
import { builtInPolicy } from "../../src/policy/runtime/built-in.ts";
import { findBundle } from "../../src/policy/runtime/revisions.ts";
import { resolveSettings } from "../../src/policy/settings.ts";
import { installBuiltIn } from "../../src/policy-admin/start.ts";
import { hasPostgres } from "../support/database.ts";
import { policyOf } from "../support/policy.ts";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const pushes = (effect) => ({ operations: { actions: { "git.push": effect } } });

async function start(options?) {
  const server = await startTestServer(options);
  onTestFinished(() => server.stop());
  return { server, policy: policyOf(server) };
}

/** What a server does at its start when its package has other built-in settings. */
async function upgrade({ gate }) {
  const next = builtInPolicy(resolveSettings({ approvals: { defaults: { maxUses: 3 } } }), "balanced");
  gate.builtInPolicy = {
    ...next,
    configured: false,
    version: "9.0.0",
    base: { ...next.base, settings: digestOf(next.bundle.settings) },
  };
  await installBuiltIn(gate);
  return next.revision;
}

test("publishing changes no answer, activating does, and each rollback goes one step further back", async () => {
  const { server, policy } = await start();
  const session = await (await newProject(server)).open();
  const builtIn = await policy.active();
  const [allow, deny] = [await policy.publish(pushes("allow")), await policy.publish(pushes("deny"))];
  expect(await session.authorize()).toMatchObject({ outcome: "REQUIRE_APPROVAL", policyRevision: builtIn });

  expect(await policy.activate(allow)).toBe("ACTIVATED");
  expect(await policy.activate(allow.slice(7, 15))).toBe("UNCHANGED");
  await expect(policy.activate(deny, builtIn)).rejects.toMatchObject({ code: "CONFLICT" });
  await policy.activate(deny, allow);
  expect(await session.authorize()).toMatchObject({ outcome: "DENY", policyRevision: deny });

  await policy.rollback();
  expect(await session.authorize()).toMatchObject({ outcome: "ALLOW", policyRevision: allow });
  await policy.rollback();
  expect(await policy.status()).toMatchObject({
    activation: { revision: { id: builtIn }, pinned: false },
    rollbackTo: null,
  });
  await expect(policy.rollback()).rejects.toThrow("There is no earlier policy");

  const entries = await server.gate.db.selectFrom("entries").select("body").orderBy("index").execute();
  const activations = entries.map(parseEntry).filter(({ type }) => type === "policy.activated");
  expect(activations.map(({ revision, actor, rollback }) => [revision, actor, rollback])).toEqual([
    [builtIn, "server", false],
    [allow, "key:admin", false],
    [deny, "key:admin", false],
    [allow, "key:admin", true],
    [builtIn, "key:admin", true],
  ]);
});

test("an upgrade replaces the built-in revision but never a team's, and says so", async () => {
  const { server, policy } = await start();
  const team = await policy.publish(pushes("deny"));
  await policy.activate(team);
  const upgraded = await upgrade(server);
  expect(await policy.status()).toMatchObject({
    activation: { revision: { id: team } },
    notices: [
      expect.stringMatching(/this server \(9\.0\.0\) has another\. It stays active/),
      expect.stringContaining("names no profile, so it is strict"),
    ],
  });
  expect(server.logged.at(-2)).toMatchObject({ level: "warn", message: expect.stringContaining("It stays active") });
  expect(await policy.revision(team, "outdated")).toEqual({ outdated: true });

  await policy.activate("built-in");
  expect(await policy.status()).toMatchObject({
    activation: { revision: { id: upgraded }, pinned: false },
    notices: [],
  });
});

test("a rollback to the built-in revision of an earlier version outlasts a restart", async () => {
  const { server, policy } = await start();
  const earlier = await policy.active();
  expect(await upgrade(server)).toBe(await policy.active());
  await policy.rollback();
  await upgrade(server);
  expect(await policy.active()).toBe(earlier);
});

test("with secondPersonActivates, an activation and a rollback each take two callers", async () => {
  const { server, policy: alice } = await start({ config: { secondPersonActivates: true } });
  const bob = policyOf(server, await server.createKey({ subject: "bob", permissions: ["EDIT_POLICY"] }));
  const builtIn = await alice.active();
  const [allow, deny] = [await alice.publish(pushes("allow")), await alice.publish(pushes("deny"))];

  expect([await alice.activate(deny), await alice.activate(deny)]).toEqual(["PROPOSED", "PROPOSED"]);
  // Another revision is another proposal, and ends the first.
  expect([await bob.activate(allow), await bob.activate(deny)]).toEqual(["PROPOSED", "PROPOSED"]);
  expect(await alice.gql("mutation { withdrawPolicyProposal }")).toBe(true);
  expect(await alice.activate(deny)).toBe("PROPOSED");
  server.advance(24 * 3600 + 1);
  expect(await bob.activate(deny)).toBe("PROPOSED");
  expect(await alice.active()).toBe(builtIn);

  expect(await alice.activate(deny)).toBe("ACTIVATED");
  expect(await alice.status()).toMatchObject({
    activation: { revision: { id: deny }, activatedBy: "key:admin", proposedBy: "key:bob" },
    proposal: null,
  });
  expect([await alice.rollback(), await alice.active()]).toEqual(["PROPOSED", deny]);
  expect([await bob.rollback(), await alice.active()]).toEqual(["ACTIVATED", builtIn]);
});

test("changing the policy takes EDIT_POLICY for all projects, and reading it that or AUDIT", async () => {
  const { server } = await start();
  const as = async (input) => policyOf(server, await server.createKey({ subject: "someone", ...input }));
  const auditor = await as({ permissions: ["AUDIT"] });
  const others = [
    await as({ permissions: ["ACT"] }),
    await as({ permissions: ["ADMIN", "APPROVE"] }),
    await as({ permissions: ["EDIT_POLICY", "AUDIT"], projects: ["shop"] }),
  ];
  const forbidden = (call) => expect(call).rejects.toMatchObject({ code: "FORBIDDEN" });
  for (const policy of [auditor, ...others]) {
    await forbidden(policy.publish({}));
    await forbidden(policy.activate("built-in"));
    await forbidden(policy.rollback());
    await forbidden(policy.start("SHADOW", "active"));
    await forbidden(policy.advance("trl_none"));
    await forbidden(policy.stop("trl_none"));
    await forbidden(policy.gql("mutation { withdrawPolicyProposal }"));
    await forbidden(policy.gql('{ checkPolicy(draft: { settings: "" }) { problem } }'));
    await forbidden(policy.gql('{ evaluatePolicy(draft: { settings: "" }, input: { command: "ls" }) { outcome } }'));
  }
  for (const query of [
    "{ policyStatus { notices } }",
    '{ policyRevision(id: "active") { id } }',
    "{ policyRevisions { nodes { id } } }",
    "{ policyActivations { nodes { at } } }",
    "{ policyTrials { nodes { id } } }",
    '{ policyDiff(from: "active", to: "active") { moduleChanged } }',
    '{ evaluatePolicy(input: { command: "ls" }) { outcome } }',
  ]) {
    expect(await auditor.gql(query)).toBeTruthy();
    for (const policy of others) await forbidden(policy.gql(query));
  }
});

test("settings that were changed in the database never decide, and publishing again mends them", async () => {
  const { server, policy } = await start();
  const deny = await policy.publish(pushes("deny"));
  const { db } = server.gate;
  await sql`update policy_blobs set body = convert_to(replace(convert_from(body, 'UTF8'), '"git.push":"deny"', '"git.push":"allow"'), 'UTF8')
    where digest = (select settings from policy_revisions where id = ${deny})`.execute(db);
  await expect(findBundle(db, deny)).rejects.toThrow("does not match its stored settings");
  await expect(policy.activate(deny)).rejects.toMatchObject({ code: "UNAVAILABLE" });
  await policy.publish(pushes("deny"));
  expect(await policy.activate(deny)).toBe("ACTIVATED");
});

describe.skipIf(!hasPostgres)("two servers", () => {
  test("once an activation returns, neither decides by the old revision, even under load", async () => {
    const { server, policy } = await start();
    const { server: other } = await start({ beside: server });
    const session = await (await newProject(server)).open();
    const revisions = [await policy.publish(pushes("allow")), await policy.publish(pushes("deny"))];
    const burst = () => Promise.all(Array.from({ length: 8 }, (_, n) => session.authorize({}, n % 2 ? other : server)));
    for (const revision of [...revisions, ...revisions]) {
      await Promise.all([burst(), policy.activate(revision), burst()]);
      expect(new Set((await burst()).map(({ policyRevision }) => policyRevision))).toEqual(new Set([revision]));
    }
    const { rows } = await sql`select from decisions where policy <>
      (select revision from policy_activations where index < decisions.index order by index desc limit 1)`.execute(
      server.gate.db,
    );
    expect(rows).toEqual([]);
  });

  test("with different policySettings, both follow the later, and a team's revision overrides both", async () => {
    const { server, policy } = await start({ settings: pushes("allow") });
    const first = await policy.active();
    const { policy: later } = await start({ beside: server, settings: pushes("deny") });
    const session = await (await newProject(server)).open();
    expect((await session.authorize()).outcome).toBe("DENY");
    expect((await policy.status()).notices).toEqual([expect.stringContaining("started later")]);
    expect((await later.status()).notices).toEqual([]);
    expect((await findBundle(server.gate.db, first)).settings.operations.actions["git.push"]).toBe("allow");

    await policy.activate(await policy.publish({}));
    const { server: third } = await start({ beside: server, settings: pushes("allow") });
    expect((await session.authorize({}, third)).outcome).toBe("REQUIRE_APPROVAL");
    expect(third.logged).toContainEqual(
      expect.objectContaining({
        level: "warn",
        message: expect.stringContaining("policySettings in the configuration is ignored"),
      }),
    );
  });
});
