import { randomUUID } from "node:crypto";

export const PUSH = {
  action: "git.push",
  targets: ["origin/release"],
  params: { branch: "release" },
  snapshot: { head: "4f2a9c1" },
};
export const READ = { action: "fs.read", targets: ["/srv/shop/README.md"] };
export const ACCOUNT_A = { provider: "anthropic", id: "account-a" };
export const ACCOUNT_B = { provider: "anthropic", id: "account-b" };

const FINDING = "{ status reasons { code } }";
const PRINCIPAL = "principal { caller account { provider id organization assurance issuer } }";
const VERDICT = `outcome reasons { code message }
  continuity { conversation ${FINDING} authority ${FINDING} principal ${FINDING} attribution ${FINDING} reference { id } }`;

export const DECISION = `{ id index ${VERDICT} replayed policyRevision session { id } operation { digest }
  approval { id status replaces { id } } receipt { id token session { id } approval { id } ${PRINCIPAL} } }`;

export const codes = ({ reasons }) => reasons.map(({ code }) => code).sort();

export const statuses = ({ continuity: { reference: _, ...findings } }) =>
  Object.fromEntries(Object.entries(findings).map(([question, { status }]) => [question, status]));

/** A project of its own on a test server, with an agent's key and an approver's, so that tests never see each other. */
export async function newProject(server, agentKeyInput = {}) {
  const tag = randomUUID().slice(0, 8);
  const owner = { project: `shop-${tag}`, agent: "dev-1", role: "developer", task: "task-1", thread: "thread-1" };
  const agentKey = await server.createKey({
    subject: `host-${tag}`,
    permissions: ["ACT"],
    attests: ["anthropic"],
    ...agentKeyInput,
  });
  const approverKey = await server.createKey({
    subject: `approver-${tag}`,
    permissions: ["APPROVE"],
    projects: [owner.project],
  });

  /** Opens a session in the workspace /srv/shop. Its calls send its account, and ask for PUSH unless told otherwise. */
  async function open(input = {}, key = agentKey) {
    const session = await server.gql(
      key,
      `mutation ($input: OpenSessionInput!) { openSession(input: $input) {
        id project agent task thread ${PRINCIPAL} contract { workspace goal digest } resumes { id } root { id } parent { id } } }`,
      { input: { ...owner, contract: { workspace: "/srv/shop" }, ...input } },
    );
    const call = (extra) => ({ input: { sessionId: session.id, account: input.account, operation: PUSH, ...extra } });
    const { project, agent, task, thread } = session;
    return {
      ...session,
      authorize: (extra?, on = server) =>
        on.gql(key, `mutation ($input: AuthorizeInput!) { authorize(input: $input) ${DECISION} }`, call(extra)),
      preview: (extra?) =>
        server.gql(key, `query ($input: AuthorizeInput!) { preview(input: $input) { ${VERDICT} } }`, call(extra)),
      record: (extra?) =>
        record({ project, agent, task, thread, sessionId: session.id, account: input.account, ...extra }, key),
      close: () => server.gql(key, "mutation ($id: ID!) { closeSession(id: $id) { closedAt } }", { id: session.id }),
    };
  }

  function record(input, key = agentKey) {
    const { role: _, ...claim } = owner;
    return server.gql(
      key,
      `mutation ($input: RecordInvocationInput!) { recordInvocation(input: $input) {
        id index binding reasons { code } session { id } claimedSessionId sessionlessReason receipt { id } } }`,
      { input: { ...claim, name: "tool", ...input } },
    );
  }

  const approve = (id, extra?, key = approverKey) =>
    server.gql(key, "mutation ($input: ApproveInput!) { approve(input: $input) { status expiresAt usesGranted } }", {
      input: { id, ...extra },
    });
  const end =
    (mutation) =>
    (id, comment?, key = approverKey) =>
      server.gql(key, `mutation ($id: ID!, $comment: String) { ${mutation}(id: $id, comment: $comment) { status } }`, {
        id,
        comment,
      });
  const read = (id, fields) => server.gql(approverKey, `query ($id: ID!) { approval(id: $id) { ${fields} } }`, { id });

  return {
    owner,
    agentKey,
    approverKey,
    caller: `key:host-${tag}`,
    open,
    record,
    approve,
    reject: end("reject"),
    revoke: end("revokeApproval"),
    read,
    statusOf: async (id) => (await read(id, "status")).status,
    rework: (task = owner.task) =>
      server.gql(
        approverKey,
        'mutation ($project: String!, $task: String!) { reworkTask(project: $project, task: $task, reason: "again") { id status } }',
        { project: owner.project, task },
      ),
    /** Opens a session, asks for an operation and approves it. */
    async approved(input?, operation = PUSH, vote?) {
      const session = await open(input);
      const { approval } = await session.authorize({ operation });
      await approve(approval.id, vote);
      return { session, approvalId: approval.id };
    },
  };
}
