// Plays one case of a scenario file against a real server. README.md beside this file describes the format.
import { expect, onTestFinished } from "vitest";
import { hasPostgres } from "../support/database.ts";
import { codes, newProject, PUSH, statuses } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const APPROVAL = `status usesGranted usesSpent replaces { id } reasons { code } changes { field before after }
  accounts { id } votes { kind comment } runs { receiptId result } earlierRuns { receiptId result }`;

/** Gives each id a short name, so that a case can speak of "A" or "first". */
function createNames() {
  const ids = new Map();
  const counts = { apr: 0, rcp: 0, grt: 0, frz: 0 };
  const next = {
    apr: (count) => String.fromCharCode(64 + count),
    rcp: (count) => `R${count}`,
    grt: (count) => `G${count}`,
    frz: (count) => `F${count}`,
  };
  const nameOf = (id, kind) => {
    const known = [...ids].find(([, each]) => each === id)?.[0];
    if (known || kind === "ses") return known ?? id;
    const name = next[kind](++counts[kind]);
    ids.set(name, id);
    return name;
  };
  return {
    set: (name, id) => ids.set(name, id),
    id: (name) => ids.get(name) ?? name,
    named: (value) => JSON.parse(JSON.stringify(value).replace(/\b(apr|rcp|grt|frz|ses)_[0-9a-z]{29}/g, nameOf)),
  };
}

const accountOf = (id) => (typeof id === "string" ? { provider: "anthropic", id } : id);

export async function play(firstServer, steps) {
  let current = firstServer;
  let waited = 0;
  const server = {
    gql: (...call) => current.gql(...call),
    createKey: (input) => current.createKey(input),
  };
  const project = await newProject(server);
  const { owner } = project;
  const names = createNames();
  const sessions = new Map();
  const keys = new Map([
    ["agent", project.agentKey],
    ["approver", project.approverKey],
    ["admin", current.adminKey],
  ]);
  const key = (name) => keys.get(name) ?? expect.unreachable(`The case has made no key ${name}.`);
  const session = (name) => sessions.get(name) ?? expect.unreachable(`The case has opened no session ${name}.`);
  const mutate = (by, field, type, input, fields) =>
    server.gql(key(by), `mutation ($input: ${type}!) { ${field}(input: $input) { ${fields} } }`, { input });
  const end = (by, field, name, fields) =>
    server.gql(key(by), `mutation ($id: ID!) { ${field}(id: $id) { ${fields} } }`, { id: names.id(name) });
  const otherProject = (name) => name && `${owner.project}-${name}`;

  const verbs = {
    async key(name, { subject = name, ownProject, ...scope }) {
      const caller = subject === "agent" ? project.caller.replace("key:", "") : `${subject}-${owner.project}`;
      const projects = ownProject ? [owner.project] : undefined;
      keys.set(name, await server.createKey({ subject: caller, permissions: ["APPROVE"], projects, ...scope }));
    },

    async open(name, { by = "agent", account = "work", resumes, parent, project: other, ...input }) {
      const links = { resumes: names.id(resumes), parent: names.id(parent) };
      const place = other && { project: otherProject(other) };
      const opened = await project.open({ ...input, ...links, ...place, account: accountOf(account) }, key(by));
      sessions.set(name, opened);
      names.set(name, opened.id);
      return { parent: opened.parent?.id ?? null, root: opened.root.id, workspace: opened.contract.workspace };
    },

    close: (name) => session(name).close(),

    async ask(name, { naming, key: idempotencyKey, sessionId, account, operation, ...changes }) {
      const call = {
        operation: operation ?? { ...PUSH, ...changes },
        approvalId: names.id(naming),
        idempotencyKey,
        ...(sessionId !== undefined && { sessionId: names.id(sessionId) }),
        ...(account !== undefined && { account: accountOf(account) }),
      };
      const foreseen = await session(name)
        .preview(call)
        .catch(({ code }) => ({ code }));
      const decision = await session(name).authorize(call);
      const { outcome, approval, receipt, continuity, replayed, reasons } = decision;
      expect({ ...foreseen, reasons: codes(foreseen) }, "the preview").toMatchObject({
        outcome,
        reasons: codes(decision),
      });
      expect(receipt !== null, "a receipt exactly on ALLOW").toBe(outcome === "ALLOW");
      for (const { message } of reasons) expect(message, "a message in words").toMatch(/^(?![A-Z]+_).* .*\.$/s);
      return {
        ...{ outcome, codes: codes(decision), replayed, says: reasons.map(({ message }) => message).join(" ") },
        ...{ approval: approval?.id ?? null, replaces: approval?.replaces?.id ?? null },
        ...{ receipt: receipt?.id ?? null, executes: receipt?.principal.account?.id, session: receipt?.session.id },
        ...{ ...statuses(decision), reference: continuity.reference?.id ?? null },
        principalCodes: codes(continuity.principal),
      };
    },

    async approved(name, { vote = {}, operation, ...input }) {
      await verbs.open(name, input);
      const { approval } = names.named(await verbs.ask(name, { operation }));
      expect((await verbs.approve(approval, vote)).status).toBe("APPROVED");
    },

    approve: (name, { by = "approver", accounts, ...vote }) =>
      project.approve(names.id(name), { ...vote, accounts: accounts?.map(accountOf) }, key(by)),
    reject: (name, { by = "approver", comment }) => project.reject(names.id(name), comment, key(by)),
    revoke: (name, { by = "approver" }) =>
      name.startsWith("G")
        ? end(by, "revokeStandingGrant", name, "active")
        : project.revoke(names.id(name), undefined, key(by)),
    rework: async (task) => ({ stale: (await project.rework(task)).map(({ id }) => id) }),

    async read(name) {
      const query = `query ($id: ID!) { approval(id: $id) { ${APPROVAL} } }`;
      const approval = await server.gql(key("admin"), query, { id: names.id(name) });
      return { ...approval, replaces: approval.replaces?.id ?? null, codes: codes(approval) };
    },

    grant(name, { by = "approver", action = PUSH.action, targets, seconds = 3600, comment }) {
      const input = { sessionId: names.id(name), action, targets, validForSeconds: seconds, comment };
      return mutate(by, "createStandingGrant", "CreateStandingGrantInput", input, "id active");
    },

    async freeze({ project: which, caller, account, agent }, { by = "admin" }) {
      const target = {
        project: which === "own" ? owner.project : otherProject(which),
        caller: caller === "agent" ? project.caller : caller,
        account: accountOf(account),
        agent,
      };
      const freeze = await mutate(by, "freeze", "FreezeInput", { ...target, reason: "drill" }, "id");
      const { adminKey } = current;
      onTestFinished(() => server.gql(adminKey, "mutation ($id: ID!) { liftFreeze(id: $id) { id } }", freeze));
      return freeze;
    },
    lift: (name, { by = "admin" }) => end(by, "liftFreeze", name, "id"),

    async record(name, { by = "agent", receipt, account = "work", project: other, ...claim }) {
      const sessionId = name === null ? undefined : names.id(name);
      const place = other && { project: otherProject(other) };
      const input = { ...claim, ...place, sessionId, receiptId: names.id(receipt), account: accountOf(account) };
      const record = await project.record(input, key(by));
      const links = { session: record.session?.id ?? null, receipt: record.receipt?.id ?? null };
      return { ...record, ...links, codes: codes(record) };
    },

    wait(seconds) {
      waited += seconds;
      current.advance(seconds);
    },

    /** A second server joins with other settings. PGlite has room for one, so there the first makes way. */
    async newSettings(settings) {
      if (!hasPostgres) await current.halt();
      current = await startTestServer({ beside: current, settings });
      onTestFinished(current.stop);
      current.advance(waited);
    },
  };

  for (const [position, { expect: wanted = {}, ...step }] of steps.entries()) {
    const [[verb, subject], ...options] = Object.entries(step);
    const where = `step ${position + 1}, ${verb} ${JSON.stringify(subject)}`;
    const result = await (async () => verbs[verb](subject, Object.fromEntries(options)))().catch((error) => {
      if (wanted.error === undefined || error.code === undefined) throw error;
      return { error: error.code, says: error.message };
    });
    const seen = names.named(result ?? {});
    const { says, ...exact } = wanted;
    if (exact.codes) exact.codes = exact.codes.toSorted();
    expect(seen, where).toMatchObject(exact);
    for (const text of [says ?? []].flat()) expect(seen.says, where).toContain(text);
  }
}
