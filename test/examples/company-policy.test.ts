import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";
import { buildProject } from "../../src/policy/authoring/build.ts";
import { initProject, STARTS } from "../../src/policy/authoring/init.ts";
import { readProject } from "../../src/policy/authoring/read.ts";
import { verifyLive } from "../audit/support.ts";
import { policyOf, scratchWith } from "../support/policy.ts";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const EXAMPLE = packagePath("examples/company-policy");

// Friday, 15:00 in Berlin.
const server = await startTestServer({ at: "2026-10-23T13:00:00Z" });
afterAll(() => server.stop());

test.for(STARTS)("the starting point %s passes its cases", async (start) => {
  const directory = scratchWith();
  initProject(directory, start);
  const project = readProject(directory);
  expect(project.cases.length).toBeGreaterThan(5);
  await buildProject(project);
});

test("a company's six rules pass their cases, hold on a server, and come out the same in a shadow and a replay", async () => {
  await buildProject(readProject(EXAMPLE));
  const policy = policyOf(server);
  const text = readFileSync(`${EXAMPLE}/settings.yaml`, "utf8");
  await policy.activate(await policy.publish(text));
  const shadow = await policy.start("SHADOW", await policy.publish(`${text}\nteam: { copy: true }`));
  const project = await newProject(server);
  const session = await project.open();
  const ask = (action, params?, targets?) => session.authorize({ operation: { action, params, targets } });
  const outcome = async (...call) => (await ask(...call)).outcome;
  const person = (subject, group) => server.createKey({ subject, permissions: ["APPROVE"], groups: [group] });

  expect(await outcome("refund.create", { amount: 499.99 })).toBe("ALLOW");
  expect(await outcome("refund.create", { amount: 0.02 })).toBe("REQUIRE_APPROVAL");

  const large = await ask("refund.create", { amount: 1200 });
  await expect(project.approve(large.approval.id)).rejects.toThrow("in the group finance");
  await project.approve(large.approval.id, {}, await person("fay", "finance"));
  expect(await outcome("refund.create", { amount: 1200 })).toBe("ALLOW");

  const apply = { command: "cd infra/prod && terraform apply" };
  const { approval } = await ask("shell.exec", apply);
  await project.approve(approval.id, {}, await person("sam", "sre"));
  expect(await outcome("shell.exec", apply)).toBe("REQUIRE_APPROVAL");
  await project.approve(approval.id, {}, await person("sue", "sre"));
  expect(await outcome("shell.exec", apply)).toBe("ALLOW");

  expect(await outcome("fs.write", null, ["src/docs/cart.md"])).toBe("ALLOW");
  expect(await outcome("fs.write", null, ["src/cart.ts"])).toBe("DENY");

  expect([await outcome("email.send"), await outcome("ticket.read"), await outcome("email.send")]).toEqual([
    "ALLOW",
    "ALLOW",
    "REQUIRE_APPROVAL",
  ]);

  // The clocks go back on the Sunday, so this weekend has 65 hours.
  const deploys = [];
  for (const hours of [0, 1, 64.9, 0.2]) {
    server.advance(hours * 3600);
    deploys.push(await outcome("deploy.run"));
  }
  expect(deploys).toEqual(["ALLOW", "DENY", "DENY", "ALLOW"]);
  expect(await outcome("refund.create", { amount: 500 })).toBe("ALLOW");

  await expect.poll(async () => (await policy.advance(shadow.id)).examined, { timeout: 10_000 }).toBe(17);
  expect((await policy.trial(shadow.id)).differences.nodes).toEqual([]);
  expect(await verifyLive(server, { replay: true })).toMatchObject({ problems: [], replayed: { same: 17 } });
});
