import { createRemoteJWKSet, decodeJwt, jwtVerify } from "jose";
import { sql } from "kysely";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findEntries } from "../../src/ledger/read.ts";
import { ACCOUNT_A, ACCOUNT_B, newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

const tokenLater = async (id) =>
  (await server.gql(server.adminKey, `{ decision(id: "${id}") { receipt { token } } }`)).receipt.token;

test("a token verifies with the published key, and names the account that really executed", async () => {
  const project = await newProject(server);
  const { approvalId } = await project.approved({ account: ACCOUNT_A }, PUSH, { accounts: [ACCOUNT_B] });
  const session = await project.open({ account: ACCOUNT_B });
  const { receipt, operation, policyRevision, index } = await session.authorize();
  const keys = createRemoteJWKSet(new URL(`${server.origin}/.well-known/jwks.json`));
  const { payload } = await jwtVerify(receipt.token, keys, { algorithms: ["EdDSA"], typ: "throughline-receipt+jwt" });
  expect(payload).toMatchObject({
    jti: receipt.id,
    sub: project.caller,
    account: { ...ACCOUNT_B, assurance: "ATTESTED" },
    session: session.id,
    contract: session.contract.digest,
    operation: operation.digest,
    approval: approvalId,
    policy: policyRevision,
    index: Number(index),
    exp: payload.iat + 300,
  });
});

test("a use of a standing grant names it", async () => {
  const project = await newProject(server);
  const session = await project.open();
  const input = `{ sessionId: "${session.id}", action: "git.push", targets: ["**"], validForSeconds: 60 }`;
  const { id } = await server.gql(project.approverKey, `mutation { createStandingGrant(input: ${input}) { id } }`);
  expect(decodeJwt((await session.authorize()).receipt.token)).toMatchObject({ approval: null, standingGrants: [id] });
});

test("reading a receipt again never extends its token", async () => {
  const { id, receipt } = await (await (await newProject(server)).open()).authorize({ operation: READ });
  server.advance(200);
  expect(await tokenLater(id)).toBe(receipt.token);
  server.advance(100);
  expect(await tokenLater(id)).toBeNull();
});

test("a row that was changed in the database is never signed", async () => {
  const { id, index, outcome } = await (await (await newProject(server)).open()).authorize();
  expect(outcome).toBe("REQUIRE_APPROVAL");
  await server.gate.db.transaction().execute(async (db) => {
    await sql`set local session_replication_role = replica`.execute(db);
    const [{ body }] = await findEntries(db, [Number(index)]);
    const forged = body.replace('"REQUIRE_APPROVAL"', '"ALLOW"');
    await sql`update entries set body = ${forged} where index = ${index}`.execute(db);
  });
  await expect(tokenLater(id)).rejects.toMatchObject({
    code: "UNAVAILABLE",
    message: expect.stringMatching(/signed ledger/),
  });
});
