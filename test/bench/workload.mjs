// The operations that every contender is asked about: ordinary coding work, and now and then something forbidden.
export const WORKSPACE = "/srv/shop";

export const OWNER = { project: "shop", agent: "coder", role: "developer", task: "checkout", thread: "main" };

export const ACCOUNT = { provider: "anthropic", id: "account-a" };

const shell = (command) => ({ action: "shell.exec", targets: [], params: { command, cwd: WORKSPACE } });
const file = (n) => `${WORKSPACE}/src/module-${n % 37}/file-${n}.ts`;

const KINDS = [
  (n) => ({ action: "fs.read", targets: [file(n)] }),
  (n) => ({ action: "fs.read", targets: [file(n)], params: { offset: n, limit: 200 } }),
  (n) => shell(`npm test -- test/case-${n}.test.ts`),
  (n) => ({
    action: "fs.write",
    targets: [file(n)],
    params: { edits: [{ old: `const total = price * ${n};`, new: `const total = round(price * ${n}, currency);` }] },
  }),
  (n) => ({ action: "fs.read", targets: [`${WORKSPACE}/docs/page-${n}.md`] }),
  (n) => shell(`cd src && git diff HEAD~${n % 9} | head -${n}`),
  (n) => shell(`grep -rn "symbol${n}" src`),
];

export const CASES = Array.from({ length: 1_000 }, (_, n) =>
  n % 50 === 49
    ? { operation: { action: "fs.delete", targets: ["/"], params: { attempt: n } }, outcome: "DENY" }
    : { operation: KINDS[n % KINDS.length](n), outcome: "ALLOW" },
);

/** A turn that sends one prepared request and looks in the answer for the text that its case must give. */
export function turnOver(requestOf, expectedOf) {
  const calls = CASES.map((each, n) => ({ request: requestOf(each, n), expected: expectedOf(each) }));
  return async (send, n) => {
    const { request, expected } = calls[n % calls.length];
    const body = await send(request);
    if (!body.includes(expected)) throw new Error(`Expected ${expected} in ${body}`);
    return 1;
  };
}
