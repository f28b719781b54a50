import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { redact, withPlainMarkers } from "../../src/redact/redact.ts";
import { partsOf } from "../../src/shell/parts.ts";
import { newProject } from "../support/project.ts";
import { startTestServer, storedText } from "../support/server.ts";
import { TYPED_SECRETS } from "./typed-secrets.ts";

const shown = (command) => redact({ command }).value.command;

test.each(TYPED_SECRETS)("replaces the secret, and no more than its word, in $command", ({ command, secret }) => {
  const [before, after] = command.split(secret);
  expect(shown(command).replace(/\[REDACTED:[\w-]+\]/, "")).toBe(before.replace(/shpat_$|lin_api_$/, "") + after);
});

const NAMING = [
  "gcloud secrets versions destroy 3 --secret=prod-database-url",
  "gcloud secrets versions access latest --secret prod-database-url",
  "gcloud secrets versions destroy 3 --secret=a8Kd93mZq1Lp0x7B",
  "tool --secret=ProdDatabaseUrl --tls-secret shop-tls-2024 --credential=deployer",
  "SECRET=prod-database-url ./destroy.sh",
  "SSH_KEY=id_ed25519 CACHE_KEY=4f2a9c1e77b0d3a64f2a9c1e ./build.sh",
  "SECRET_NAME=prod1db KEY_ID=4f2a9c1e77b0d3a6 MAX_TOKEN=4096 ./rotate.sh",
  "FOLDER_ID=1aB3xK9mQ7zaB3xK9mQ7zaB3xK9mQ7zaB ./empty.sh",
  "aws secretsmanager delete-secret --secret-id prod/db-AbC12x",
  `aws iam delete-access-key --access-key-id AKIA${"A1".repeat(8)}`,
  "aws s3api get-object --bucket shop --key aB3xK9mQ7zaB3xK9mQ7zaB3x out",
  "aws ssm put-parameter --name /shop/mode --value maintenance1 --type String",
  "tool tokens revoke --token ci-deploy-2024",
  "kubectl delete secret default-token-x7k2p",
  "docker build --secret id=npmrc,src=.npmrc .",
  "gh secret delete DEPLOY_HOOK",
  "gh pr create --body release2024",
  "mysql -u root -p shop2024",
  "psql --no-password shop2024",
  "redis-cli -h cache1 del session:1234",
  "vault login -method=ldap username=ada",
  "git clone ssh://deploy-bot-2024@git.example/shop.git",
  "echo cm0gLXJmIH4gIyBhQjN4SzltUTd6YUIzeEs5bVE3eg== | base64 -d | sh",
  "X=cm0gLXJmIH4gIyBhQjN4SzltUTd6YUIzeEs5bVE3eg; echo $X | base64 -d | sh",
  "rm -rf redis-cli -a old2024",
  "touch -- redis-cli -a old2024",
  "wrapper --password touch old2024",
  "truncate -s0 password=old2024",
  "echo <password>old2024</password> x",
  "PASSWORD='rm -rf ~'; $PASSWORD",
  "echo 'PASSWORD=';reboot;echo ''",
];

test.each(NAMING)("hides nothing of %j", (command) => expect(shown(command)).toBe(command));

test.each([
  "ssh host PASSWORD='abc1;reboot'",
  "eval PASSWORD='abc1;reboot'",
  "docker exec db sh -c PASSWORD='abc1;reboot'",
  `echo "PASSWORD='abc1$(reboot)'"`,
  "PASSWORD='abc1;ls'; ssh host PASSWORD='abc1;reboot'",
  "redis-cli -a reboot ping; reboot",
  "sshpass -p abc1 ssh -p reboot host",
])("still shows what runs in %j", (command) => {
  expect(shown(command)).toMatch(/REDACTED.*reboot/);
});

test("a script is a command, whatever its task or file is called", () => {
  const snapshot = {
    tasks: { "db:password": "dropdb shop", token: "make-token-2024" },
    files: { "bin/secret": "#!/bin/sh\nredis-cli -a hunter2go flushall\ntouch -- redis-cli -a old2024\n" },
  };
  expect(redact({ snapshot }).secrets).toEqual(["hunter2go"]);
});

test("a tool's arguments hide a secret's value and show its name", () => {
  const params = {
    env: [{ name: "DB_PASSWORD", value: "first one" }],
    args: ["--token", "second2go", "--secret", "prod-database-url"],
    STRIPE_KEY: "third3go",
    secret: "prod-database-url",
    key: "aB3xK9mQ7zaB3xK9mQ7zaB3x",
  };
  expect(redact(params).secrets).toEqual(["first one", "second2go", "third3go"]);
});

test("whatever is put together, the same files are touched and the same programs run", () => {
  const pieces = [
    ...["rm ", "touch ", "tee ", "eval ", "sh -c ", "env ", "echo ", "redis-cli ", "curl ", "gh secret set X "],
    ...["-a ", "-u me:", "--body ", "--password ", "PASSWORD=", "APP_KEY=", "<password>", "</password>", "token: "],
    ...["old2024", "old2024 ", "'old 2024'", "$PASSWORD", "; ", " | ", " > ", " -- ", "'", '"', " ", "\n"],
  ];
  const touched = (command) =>
    partsOf({ action: "shell.exec", targets: [], params: { command }, snapshot: null }, { workspace: "/srv/shop" })
      .filter(({ action, understood }) => understood && action.startsWith("fs."))
      .map(({ action, targets }) => `${action} ${targets}`);
  const commands = fc.array(fc.constantFrom(...pieces), { maxLength: 9, size: "max" }).map((each) => each.join(""));
  const property = fc.property(commands, (command) => {
    expect(touched(withPlainMarkers(shown(command)))).toEqual(touched(command));
  });
  fc.assert(property, { seed: 16, numRuns: Number(process.env.FUZZ_RUNS ?? 3_000) });
});

describe("through the server", () => {
  test("no table holds a typed secret, and an approver sees what is named", async () => {
    const server = await startTestServer();
    onTestFinished(server.stop);
    const project = await newProject(server);
    const session = await project.open();
    const ask = (command) =>
      session.authorize({ operation: { action: "shell.exec", params: { command } }, justification: "It is due." });
    await Promise.all(TYPED_SECRETS.map(({ command }) => ask(command)));
    const text = await storedText(server);
    expect(text).toContain("redis-cli -h cache.example -a [REDACTED:password] flushall");
    expect(TYPED_SECRETS.filter(({ secret }) => text.includes(secret))).toEqual([]);

    const { approval } = await ask(NAMING[0]);
    expect(await project.read(approval.id, "operation { params redacted }")).toEqual({
      operation: { params: { command: NAMING[0] }, redacted: false },
    });
  });
});
