// A past call as the hook would have put it to a gate that holds no approval, grant or count.
import { LRUCache } from "lru-cache";
import { partFacts } from "../../gate/decide/facts.ts";
import { intentOf } from "../../integrations/hooks/operation.ts";
import { withLocalDisk } from "../../integrations/snapshot/local-disk.ts";
import { realPath } from "../../integrations/workplace/repository.ts";
import { findWorkplace, type Workplace } from "../../integrations/workplace/workplace.ts";
import { digestOf } from "../../model/digest.ts";
import type { DiskFacts } from "../../model/disk-facts.ts";
import type { JsonObject } from "../../model/json.ts";
import { digestsOf, type Operation } from "../../model/operation.ts";
import type { AuthorizeInput, SessionFacts } from "../../policy/input.ts";
import { readOperation } from "../../shell/parts.ts";
import { resolveWorkspace } from "../../shell/paths.ts";
import { defaultDataDir } from "../../store/data-dir.ts";
import type { Found } from "./read.ts";

const MAX_SNAPSHOTS = 20_000;

const PRINCIPAL = { caller: "key:rehearsal", account: null };

/** Returns the way to make a call's input, which throws for a call that the hook could not have read. */
export function inputMaker(env: NodeJS.ProcessEnv): (found: Found) => Promise<AuthorizeInput> {
  const server = {
    ports: [Number(/:(\d+)\//.exec(env.THROUGHLINE_URL ?? "")?.[1] ?? 4000)],
    protectedPaths: [env.THROUGHLINE_DATA_DIR?.trim() || defaultDataDir()],
  };
  const workplaces = new Map<string, Workplace>();
  const directories = new Map<string, string>();
  const snapshots = new LRUCache<string, DiskFacts>({ max: MAX_SNAPSHOTS });

  /** With the scripts that a command runs, as they are today. No push is resolved: the refs have moved since. */
  async function withDisk(operation: Operation, workspace: string | null): Promise<Operation> {
    if (operation.action !== "shell.exec") return operation;
    const key = digestOf([workspace, operation.params]);
    const surroundings = { workspace: resolveWorkspace(workspace), home: env.HOME, env };
    const facts =
      snapshots.get(key) ??
      (await withLocalDisk(surroundings, (disk) => readOperation(operation, { workspace, disk }))).facts;
    snapshots.set(key, facts);
    return Object.keys(facts).length === 0 ? operation : { ...operation, snapshot: facts as JsonObject };
  }

  return async ({ host, call, start, conversation = "", subagent, at }) => {
    const key = `${host.name} ${start}`;
    const workplace = workplaces.get(key) ?? (await findWorkplace({ directory: start, agent: host.name, env }));
    workplaces.set(key, workplace);
    const cwd = directories.get(call.cwd) ?? realPath(call.cwd);
    directories.set(call.cwd, cwd);

    const main = sessionOf(workplace, conversation, host.name);
    const delegation = [{ agent: main.agent, role: main.role }];
    const session =
      subagent === undefined ? main : { ...main, id: "ses_sub", role: `subagent:${subagent}`, delegation };
    const ancestors = subagent === undefined ? [] : [main];
    const operation = await withDisk(intentOf(host, { ...call, cwd }).operation, workplace.workspace ?? null);
    return {
      now: Date.parse(at ?? "") || Date.now(),
      server,
      principal: PRINCIPAL,
      sessionId: session.id,
      session,
      resumed: null,
      ancestors,
      operation,
      digests: digestsOf(operation),
      ...partFacts(operation, session, ancestors),
      approvalId: null,
      freezes: [],
      ...{ approvals: [], standingGrants: [], retry: null, history: {} },
    };
  };
}

function sessionOf({ workspace, ...owner }: Workplace, conversation: string, host: string): SessionFacts {
  const contract = { workspace: workspace ?? null, host, tools: null, goalDigest: null };
  return { id: "ses_main", ...owner, conversation, principal: PRINCIPAL, contract, delegation: [], closed: false };
}
