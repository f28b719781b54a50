import { getIntrospectionQuery } from "graphql";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newProject, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const AUTHORIZE = "mutation ($input: AuthorizeInput!) { authorize(input: $input) { outcome } }";
const MIB = 1024 * 1024;

let server: Awaited<ReturnType<typeof startTestServer>>;
let project: Awaited<ReturnType<typeof newProject>>;
let session: Awaited<ReturnType<typeof project.open>>;
beforeAll(async () => {
  server = await startTestServer();
  project = await newProject(server);
  session = await project.open();
});
afterAll(() => server?.stop());

async function send({ body, headers, method = "POST", search = "" }) {
  const response = await fetch(server.url + search, {
    method,
    headers: { "content-type": "application/json", authorization: `Bearer ${project.agentKey}`, ...headers },
    body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
  });
  return { status: response.status, ...(await response.json()) };
}

const times = (count, text) => Array.from({ length: count }, (_, n) => text.replaceAll("#", n)).join(" ");
const nested = (levels) => `${"[".repeat(levels)}${"]".repeat(levels)}`;
const query = (text, variables?) => ({ body: { query: text, variables } });
const input = (extra) => ({ sessionId: session.id, operation: READ, ...extra });
const asking = (extra) => query(AUTHORIZE, { input: input(extra) });
/** For params that JSON.stringify would not write. */
const withParams = (json) => ({
  body: JSON.stringify(asking({ operation: { ...READ, params: "HERE" } }).body).replace('"HERE"', json),
});
const inline = (params) =>
  query(`mutation { authorize(input: { sessionId: "s", operation: { action: "a", params: ${params} } }) { outcome } }`);

const SMALL = {
  "an empty body": [() => ({ body: "" }), /not valid JSON/],
  "broken JSON": [() => ({ body: '{"query": ' }), /not valid JSON/],
  "bytes that are not UTF-8": [() => ({ body: Buffer.from('{"query":"\xff"}', "latin1") }), /UTF-8/],
  "a list of requests": [() => ({ body: [{ query: "{ viewer { caller } }" }] }), /authorizeMany/],
  "a form": [() => ({ body: "query=x", headers: { "content-type": "text/plain" } }), /application\/json/],
  "another method": [() => ({ method: "PUT", body: {} }), /by POST/],
  "a mutation by GET": [() => ({ method: "GET", search: "?query=mutation{closeSession(id:1){id}}" }), /by POST/],
  "no query": [() => query(7), /no query/],
  "variables as a list": [() => query(AUTHORIZE, []), /must be a JSON object/],
  "a syntax error": [() => query("{ viewer {"), /Syntax Error/],
  "an unknown field": [() => query("{ viewer { secret } }"), /Cannot query field "secret"/],
  "two operations and no name": [() => query("query A { __typename } query B { __typename }"), /operationName/],
  "fragments in a circle": [() => query("{ ...A } fragment A on Query { ...A }"), /within itself/],
  "a missing field": [() => query(AUTHORIZE, { input: { sessionId: "s" } }), /"operation" of required type/],
  "a blank action": [() => asking({ operation: { action: " " } }), /operation\.action is blank/],
  "a long identifier": [() => asking({ sessionId: "s".repeat(513) }), /sessionId is longer than 512/],
  "NUL in an identifier": [() => asking({ approvalId: "a\0b" }), /approvalId holds a control character/],
  "a key in place of an id": [() => asking({ sessionId: project.agentKey }), /^sessionId is an API key's secret/],
  "a lone surrogate": [() => withParams('{"text":"\\ud83d"}'), /params\.text holds a lone surrogate.*base64/],
  "a lone surrogate in a key": [() => withParams('{"\\udc00":1}'), /params.* holds a lone surrogate/],
  "an integer beyond 2^53": [() => withParams('{"id":9007199254740993}'), /params\.id .*2\^53.*as a string/],
  "such an integer in the query's text": [() => inline("{ id: -9007199254740993 }"), /params\.id .*2\^53/],
  "a number with no end": [() => withParams("[1e999]"), /params\[0\] .*2\^53/],
  "65 levels of nesting": [() => withParams(nested(65)), /params.*64 levels/],
  "65 levels in the query's text": [() => inline(nested(65)), /params.*64 levels/],
  "a deep query": [() => query(`{ session(id: 1) { ${"root { ".repeat(20)}id${" }".repeat(20)} } }`), /depth/],
  "too large a page": [() => query("{ sessions(first: 1001) { nodes { id } } }"), /first must be from 0 to 1000/],
  "a made-up cursor": [() => query(`{ sessions(after: "1; select") { nodes { id } } }`), /after is not a position/],
};

const LARGE = {
  "over 4 MiB": [() => withParams(`"${"x".repeat(4 * MIB)}"`), /too large: the limit is 4194304 bytes/],
  "over 50,000 values": [() => withParams(`[${"0,".repeat(50_000)}0]`), /more than 50000 JSON values/],
  "a million levels of nesting": [() => withParams(nested(1_000_000)), /64 levels/],
  "thousands of levels in the query's text": [() => inline(nested(9_000)), /nested too deeply/],
  "too many tokens": [() => inline(`[${times(25_000, "1")}]`), /20000 tokens/],
  "too many fields": [() => query(`{ ${times(1_001, "a#: __typename")} }`), /more than 1000 fields/],
  "too many rows in all": [() => query(`{ sessions(first: 1000) { nodes { ${times(300, "a#: id")} } } }`), /costly/],
  "fragments that double": [
    () => {
      const doubling = Array.from({ length: 40 }, (_, n) => `fragment F${n} on Query { ...F${n + 1} ...F${n + 1} }`);
      return query(`{ ...F0 } ${doubling.join(" ")} fragment F40 on Query { __typename }`);
    },
    /costly/,
  ],
  "the schema many times over, with no key": [
    () => ({
      ...query(`{ ${times(40, "a#: __schema { ...S }")} } fragment S on __Schema { ${times(10, "b#: types { ...T }")} }
        fragment T on __Type { fields { name description } }`),
      headers: { authorization: "" },
    }),
    /costly/,
  ],
  "one field many times": [() => query(`{ viewer { ${times(990, "caller")} } }`), /repeats fields/],
  "one field many times, with long arguments": [
    () => query(`{ ${times(100, `session(id: "${"x".repeat(30_000)}") { id }`)} }`),
    /repeats the field session/,
  ],
  "one large variable many times": [
    () =>
      query(`mutation ($one: AuthorizeInput!) { authorizeMany(inputs: [${times(100, "$one")}]) { outcome } }`, {
        one: input({ justification: "x".repeat(MIB) }),
      }),
    /variables repeat more than/,
  ],
  "a batch of over 100": [
    () =>
      query("mutation ($all: [AuthorizeInput!]!) { authorizeMany(inputs: $all) { outcome } }", {
        all: Array(101).fill(input()),
      }),
    /more than 100 items/,
  ],
};

function expectRefusal(answer, message) {
  expect(answer.errors).toHaveLength(1);
  expect(answer.errors[0].message).toMatch(message);
  expect(answer.errors[0].extensions).toEqual({ code: "BAD_USER_INPUT" });
  expect(answer.data ?? null).toBeNull();
  expect(JSON.stringify(answer)).not.toMatch(/\.[jt]s:\d|node_modules|select .* from/);
}

const ledgerSize = async () => (await server.gql(server.adminKey, "{ ledger { size } }")).size;

test.each(Object.entries({ ...SMALL, ...LARGE }))("%s is refused with its cause", async (_, [make, message]) => {
  const before = await ledgerSize();
  expectRefusal(await send(make()), message);
  expect(await ledgerSize()).toBe(before);
});

test("what is just within the limits is taken", async () => {
  for (const request of [
    withParams(nested(64)),
    withParams(`[${"0,".repeat(49_900)}9007199254740991]`),
    asking({ justification: "x ".repeat(2 * MIB - 500) }),
    asking({ idempotencyKey: "🔑".repeat(512) }),
  ]) {
    expect((await send(request)).data).toEqual({ authorize: { outcome: "ALLOW" } });
  }
});

test("a tool may read the whole schema without a key", async () => {
  const all = { specifiedByUrl: true, directiveIsRepeatable: true, inputValueDeprecation: true, oneOf: true };
  const { data } = await send({ ...query(getIntrospectionQuery(all)), headers: { authorization: "" } });
  expect(data.__schema.queryType.name).toBe("Query");
});

test("an answer that aliases would blow up is not written", async () => {
  const text = `mutation ($input: AuthorizeInput!) { authorize(input: $input) { ${times(900, "a#: justification")} } }`;
  expectRefusal(await send(query(text, { input: input({ justification: "x ".repeat(MIB / 2) }) })), /would hold over/);
});

test("an error in a short query says where it is", async () => {
  expect((await send(query("{\n  nothing\n}"))).errors[0].locations).toEqual([{ line: 2, column: 3 }]);
  expect((await send(query(`${"\n".repeat(10_000)}{ nothing }`))).errors[0].locations).toBeUndefined();
});

test.each([undefined, "", "Basic abc", "Bearer tl_made-up", "Bearer a.b.c"])("the credential %j", async (given) => {
  const { status, errors } = await send({ ...asking(), headers: { authorization: given } });
  expect([status, errors[0].extensions.code]).toEqual([401, "UNAUTHENTICATED"]);
});

test("2,000 bad requests harm no good one, and leave the server healthy", async () => {
  const { session: waiting, approvalId } = await project.approved();
  const kinds = Object.values(SMALL);
  for (let sent = 0; sent < 2_000; sent += 50) {
    const bad = Array.from({ length: 50 }, async (_, n) => {
      const [make, message] = kinds[(sent + n) % kinds.length];
      expectRefusal(await send(make()), message);
    });
    const [good] = await Promise.all([session.authorize({ operation: READ }), ...bad]);
    expect(good.outcome).toBe("ALLOW");
  }
  expect((await fetch(`${server.origin}/readyz`)).status).toBe(200);
  expect(await waiting.authorize()).toMatchObject({ outcome: "ALLOW", approval: { id: approvalId } });
  expect(server.logged.filter(({ level }) => level === "error")).toEqual([]);
}, 180_000);
