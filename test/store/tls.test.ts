import { execFile, execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { connect as connectSocket, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TLSSocket } from "node:tls";
import { promisify } from "node:util";
import { Client } from "pg";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { externalBackend } from "../../src/store/external.ts";
import { createTestDatabase, hasPostgres } from "../support/database.ts";
import { scratchDirectory } from "../support/stores.ts";

const has = (program, flag) => spawnSync(program, [flag]).status === 0;
const SSL_REQUEST = Buffer.from("0000000804d2162f", "hex");

describe.skipIf(!hasPostgres || !has("openssl", "version"))("sslmode", () => {
  const home = mkdtempSync(join(tmpdir(), "tl-tls-"));
  const file = (name) => join(home, name);
  /** What the front of the database offers: a certificate's name or none, and whether it takes plain connections. */
  let offer = null;
  let lastWasEncrypted = false;
  let front = null;
  let base = "";

  beforeAll(async () => {
    for (const [name, address] of Object.entries({ right: "IP:127.0.0.1", misnamed: "DNS:other.test" })) {
      const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", file(`${name}.key`)];
      const names = ["-subj", `/CN=${name}`, "-addext", `subjectAltName=${address}`];
      execFileSync("openssl", ["req", "-x509", ...key, ...names, "-out", file(name)], { stdio: "ignore" });
    }
    const database = new URL(await createTestDatabase());
    const socketPath = `${database.searchParams.get("host")}/.s.PGSQL.${database.searchParams.get("port")}`;
    const relay = (client, encrypted, startup) => {
      lastWasEncrypted = encrypted;
      const server = connectSocket(socketPath).on("error", () => client.destroy());
      server.write(startup);
      client.on("close", () => server.destroy());
      client.pipe(server).pipe(client);
    };
    const serve = (socket) =>
      socket.once("data", (first) => {
        if (!first.equals(SSL_REQUEST)) return offer.plain ? relay(socket, false, first) : socket.end(refusal());
        socket.write(offer.certificate ? "S" : "N");
        if (!offer.certificate) return serve(socket);
        const [cert, key] = ["", ".key"].map((end) => readFileSync(file(offer.certificate + end)));
        const secure = new TLSSocket(socket, { isServer: true, cert, key }).on("error", () => {});
        secure.once("data", (startup) => relay(secure, true, startup));
      });
    front = createServer((socket) => serve(socket.on("error", () => {})));
    await once(front.listen(0, "127.0.0.1"), "listening");
    base = `postgres://${database.username}@127.0.0.1:${front.address().port}${database.pathname}`;
  });
  beforeEach(() => {
    vi.stubEnv("HOME", home);
    return () => vi.unstubAllEnvs();
  });
  afterAll(() => {
    front.close();
    rmSync(home, { recursive: true });
  });

  /** What PostgreSQL sends when pg_hba.conf has only `hostssl` lines. */
  function refusal() {
    const fields = Buffer.from("SFATAL\0C28000\0Mno pg_hba.conf entry, no encryption\0\0");
    return Buffer.concat([Buffer.from([69, 0, 0, 0, fields.length + 4]), fields]);
  }

  const urlWith = (query) => `${base}?${query.replace(/=(right|misnamed)/, (_, name) => `=${file(name)}`)}`;
  const outcome = (connecting) =>
    connecting.then(
      () => (lastWasEncrypted ? "tls" : "plain"),
      () => "refused",
    );

  async function open(query, dataDir = scratchDirectory()) {
    const warnings = [];
    const log = { info: () => {}, warn: (line) => warnings.push(line) };
    const client = new Client((await externalBackend(urlWith(query), dataDir, log)).connection);
    await client.connect();
    await client.end();
    return warnings;
  }

  const OFFERS = [
    { certificate: null, plain: true },
    { certificate: "right", plain: false },
    { certificate: "misnamed", plain: true },
  ];

  const CASES = [
    ["", "plain tls tls"],
    ["sslmode=disable", "plain refused plain"],
    ["sslmode=allow", "plain tls plain"],
    ["sslmode=prefer", "plain tls tls"],
    ["sslmode=require", "refused tls tls"],
    ["sslmode=require&sslrootcert=right", "refused tls refused"],
    ["sslmode=require&sslrootcert=misnamed", "refused refused tls"],
    ["sslmode=verify-ca", "refused refused refused"],
    ["sslmode=verify-ca&sslrootcert=misnamed", "refused refused tls"],
    ["sslmode=verify-full", "refused refused refused"],
    ["sslmode=verify-full&sslrootcert=right", "refused tls refused"],
    ["sslmode=verify-full&sslrootcert=misnamed", "refused refused refused"],
  ];

  async function outcomesOf(connecting) {
    const outcomes = [];
    for (offer of OFFERS) outcomes.push(await outcome(connecting()));
    return outcomes.join(" ");
  }

  test.for(CASES)("?%s connects as libpq does", async ([query, expected]) => {
    expect(await outcomesOf(() => open(query))).toBe(expected);
    if (!has("psql", "--version")) return;
    const env = { PATH: process.env.PATH, HOME: home, PGGSSENCMODE: "disable" };
    expect(await outcomesOf(() => promisify(execFile)("psql", ["-Xwc", "", urlWith(query)], { env }))).toBe(expected);
  });

  test.for([
    ["sslmode=no-verify", "refused tls tls"],
    ["ssl=true", "refused refused refused"],
    ["sslrootcert=right", "refused tls refused"],
    ["sslmode=requier", "refused refused refused"],
    ["sslmode=require&uselibpqcompat=true", "refused tls tls"],
  ])("?%s keeps the meaning that node-postgres gives it", async ([query, expected]) => {
    expect(await outcomesOf(() => open(query))).toBe(expected);
  });

  test("libpq's variables stand in for the URL's settings", async () => {
    vi.stubEnv("PGSSLMODE", "verify-ca").stubEnv("PGSSLROOTCERT", file("misnamed"));
    expect(await outcomesOf(() => open(""))).toBe("refused refused tls");
  });

  test("a connection that is not verified is never made in silence", async () => {
    offer = OFFERS[1];
    expect(await open("sslmode=require")).toEqual([expect.stringContaining("does not check the certificate")]);
    expect(await open("sslmode=require&sslrootcert=right")).toEqual([]);
  });

  test("a database whose certificate once passed every check is held to that", async () => {
    const dataDir = scratchDirectory();
    const query = "sslmode=prefer&sslrootcert=right";
    offer = OFFERS[1];
    await open(query, dataDir);
    const [record] = readdirSync(dataDir);
    offer = OFFERS[0];
    await expect(open(query, dataDir)).rejects.toThrow(new RegExp(`is not encrypted, though .*${record}$`));
    rmSync(join(dataDir, record));
    expect(await open(query, dataDir)).toEqual([expect.stringContaining("is not encrypted")]);
  });
});
