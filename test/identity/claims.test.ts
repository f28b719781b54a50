import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { callerFrom } from "../../src/identity/claims.ts";
import { issuerSchema } from "../../src/identity/issuer-settings.ts";
import { packagePath } from "../../src/model/package-root.ts";

const callerWith = (callers, claims) =>
  callerFrom(issuerSchema.parse({ issuer: "https://login.example", audience: "gate", callers }), {
    sub: "1",
    exp: 1,
    ...claims,
  });

describe.each([{ _claim_names: { groups: "src1" }, _claim_sources: { src1: {} } }, { hasgroups: true }])(
  "with %j",
  (overage) => {
    const everyone = { when: {}, permissions: ["AUDIT"] };

    test("a rule that needs the groups names the overage, and is not passed over", () => {
      expect(() => callerWith([{ when: { groups: "x" }, permissions: ["APPROVE"] }, everyone], overage)).toThrow(
        "overage",
      );
      expect(() => callerWith([{ ...everyone, groups: { claim: "groups" } }], overage)).toThrow("overage");
    });

    test("a rule that fails on another claim is passed over", () => {
      const other = { when: { groups: "x", tid: "other" }, permissions: ["APPROVE"] };
      expect(callerWith([other, everyone], overage).permissions).toEqual(["AUDIT"]);
    });
  },
);

test("scp and scope are read as spaced lists, and no other claim is", () => {
  const matches = (when, claims) =>
    callerWith(
      [
        { when, permissions: ["APPROVE"] },
        { when: {}, permissions: ["AUDIT"] },
      ],
      claims,
    ).permissions[0] === "APPROVE";
  expect(matches({ scp: "gate.approve" }, { scp: "user.read gate.approve" })).toBe(true);
  expect(matches({ scope: "gate.approve" }, { scope: "gate.approve openid" })).toBe(true);
  expect(matches({ scp: "gate.approve" }, { scp: ["gate.approve"] })).toBe(true);
  expect(matches({ scp: "a b" }, { scp: "a b" })).toBe(true);
  expect(matches({ scp: "gate" }, { scp: "gate.approve x" })).toBe(false);
  expect(matches({ groups: "admins" }, { groups: "not admins" })).toBe(false);
});

test("the docs' GitHub Actions issuer takes both forms of sub, and no namesake of the organization", () => {
  const page = readFileSync(packagePath("docs/identity.md"), "utf8");
  const { issuers } = parse(/```yaml\n(issuers:.*?)```/s.exec(page)[1]);
  const { callers } = issuers.find(({ issuer }) => issuer.includes("githubusercontent"));
  const job = { repository: "acme/shop", repository_owner: "acme", repository_owner_id: "123456" };
  for (const sub of ["repo:acme/shop:ref:refs/heads/main", "repo:acme@123456/shop@789:ref:refs/heads/main"]) {
    expect(callerWith(callers, { ...job, sub }).projects).toEqual(["acme/shop"]);
    expect(() => callerWith(callers, { ...job, sub, repository_owner_id: "999" })).toThrow("no rule");
  }
});
