import { ACCOUNT_A, newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";
import { DEPLOY, erase } from "./support.ts";

export const HOSTILE = '=cmd|"/c calc"!A1 </td><img src=x onerror=alert(1)> \u202e';

const shell = (command) => ({ action: "shell.exec", params: { command } });

const settings = {
  operations: {
    profile: "balanced",
    actions: { "pay.out": "allow", "mail.send": "allow" },
    commands: { "terraform apply": "allow" },
    rules: { features: { effect: "allow", actions: ["git.push"], targets: ["origin/feature/**"] } },
  },
  counters: { payouts: { actions: ["pay.out"], sum: "/params/amount", windowSeconds: 60, maxPerTask: 100 } },
  approvals: { terms: { own: { actions: ["db.migrate"], selfApproval: true } } },
  observe: { pilot: { actions: ["cache.flush"] } },
};

/** One of each kind of row, from 23:00 UTC on 30 June 2025, which in Paris is the third quarter already. */
export async function busyQuarter() {
  const server = await startTestServer({ settings, at: "2025-06-30T21:00:00Z" });
  const project = await newProject(server, { person: "ana@x.example" });
  const approver = (subject, person) => server.createKey({ subject, person, permissions: ["APPROVE"] });
  const [ana, bo] = [await approver("ana", "ana@x.example"), await approver("bo", "bo@x.example")];
  const session = await project.open({ account: ACCOUNT_A });
  const ask = (operation, more?) => session.authorize({ operation, ...more });
  const report = (decision, more?) =>
    session.record({
      receiptId: decision.receipt.id,
      operationDigest: decision.operation.digest,
      result: "SUCCEEDED",
      ...more,
    });
  async function approved(operation, key, vote?) {
    await project.approve((await ask(operation, { justification: "it is due" })).approval.id, vote, key);
    return ask(operation);
  }
  const ids = { early: (await ask({ action: "mail.send", targets: ["early"] })).id };
  const ran = async (name, decision, more?) => {
    ids[name] = decision.id;
    await report(decision, more);
    return decision;
  };
  server.advance(7_200);

  for (const operation of [READ, shell("npm test && git status"), shell("[[ -f a ]] && gh pr view 1")])
    await report(await ask(operation));
  const pushed = await ran("approved", await approved(PUSH, bo, { comment: HOSTILE }));
  ids.reused = (await report(pushed)).id;
  await ran("self", await approved({ action: "db.migrate", targets: ["prod"] }, ana), { result: "FAILED" });
  await ran("swapped", await approved({ ...PUSH, targets: ["origin/main"] }, bo), {
    operationDigest: pushed.operation.digest,
  });
  const asked = await ask(shell("frob status"));
  await ran("terminal", await ask(shell("frob status"), { approvalId: asked.approval.id, answeredInTerminal: true }));
  await ran("remembered", await ask(shell("frob status -v")));
  await ran("first", await approved(shell("zork list"), bo, { always: true }));
  await ran("always", await ask(shell("zork list -v")));
  await server.gql(bo, "mutation ($input: CreateStandingGrantInput!) { createStandingGrant(input: $input) { id } }", {
    input: { sessionId: session.id, ...DEPLOY, validForSeconds: 600 },
  });
  await ran("granted", await ask(DEPLOY));
  await ran("budget", await ask({ action: "pay.out", params: { amount: 12.5 } }));
  await ran("rule", await ask({ ...PUSH, targets: ["origin/feature/x"] }));
  await ran("command", await ask(shell("terraform apply")), { operationDigest: null });
  await ran("observed", await ask({ action: "cache.flush" }));
  await ran("erased", await ask({ action: "mail.send", targets: ["private@x.example"] }));
  await erase(server, { decision: ids.erased });
  ids.denied = (await ask(shell("rm -rf /"))).id;
  const refused = await ask({ action: "db.drop", targets: [HOSTILE] });
  await ask({ action: "db.drop", targets: [HOSTILE] });
  await project.reject(refused.approval.id, "no", bo);
  ids.rejected = refused.id;
  ids.unhooked = (await session.record({ name: "=Bash()" })).id;
  ids.strayed = (await report(await ask(READ), { operationDigest: pushed.operation.digest })).id;
  const late = await ask({ action: "mail.send", targets: ["late"] });
  ids.silent = (await ask({ action: "mail.send", targets: ["silent"] })).id;

  server.advance(93 * 86_400);
  await ran("late", late);
  ids.next = (await ask({ action: "mail.send", targets: ["next"] })).id;
  return { server, project, ids, auditor: await server.createKey({ subject: "auditor", permissions: ["AUDIT"] }) };
}
