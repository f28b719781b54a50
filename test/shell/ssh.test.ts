import { expect, test } from "vitest";
import { toOperation } from "../../src/model/operation.ts";
import { partsOf } from "../../src/shell/parts.ts";

const isUnderstood = (options) =>
  partsOf(toOperation({ action: "shell.exec", params: { command: `ssh ${options} box uptime` } }), {
    workspace: "/home/dev/shop",
  }).every(({ understood }) => understood);

test.each([
  "-o ConnectTimeout=5",
  "-oBatchMode=yes",
  "-o 'StrictHostKeyChecking no'",
  "-o user=hostmaster",
  "-o Compression=yes -p 2222",
])("ssh %s stays with its host", (options) => {
  expect(isUnderstood(options)).toBe(true);
});

test.each([
  "-o ProxyCommand=relay",
  "-oproxyjump=other",
  "-o 'HostName other'",
  "-o BatchMode=yes -o LocalCommand=tool",
  "-o UserKnownHostsFile=hosts",
  "-o PKCS11Provider=library.so",
  `-o 'Pro"xyJump" other'`,
  '-o "$OPTION"',
  "-J other",
  "-F settings",
])("ssh %s may reach another host, or run a program here", (options) => {
  expect(isUnderstood(options)).toBe(false);
});
