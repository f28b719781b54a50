import { hostname } from "node:os";
import { join } from "node:path";
import { agentConnection, type Connection } from "../../client/connection.ts";
import { SetupError } from "../../model/errors.ts";
import { packagePath } from "../../model/package-root.ts";
import type { Host } from "../hosts/host.ts";
import { loginCommand, readEnrolment } from "./enrolment.ts";
import { keptRoute } from "./kept-route.ts";
import { hooksDirectory, nameFor, readJsonObject } from "./local-files.ts";

/** What `install` keeps for a host's hooks. `key` is empty where they use the enrolment's. */
export type Installation = Connection & {
  /** Null for a key that `install` was given and did not make. */
  keyId: string | null;
  /** Whether `install` made the host's hooks file, which `uninstall` then removes if nothing else is in it. */
  madeHooksFile: boolean;
  /** The file as it was, where taking the hooks out does not give that back, and a digest of what it gives. */
  original?: { text: string; digest: string } | undefined;
};

/** Where a hook's command says that its key is: in the file that `install` wrote, or in the enrolment at a gate. */
export type KeySource = { connection?: string | undefined; enrolled?: string | undefined };

/** One for each settings directory, so that uninstalling from one leaves the key of another alone. */
export function installationFile(host: Host, env: NodeJS.ProcessEnv): string {
  return join(hooksDirectory(env), `${host.name}-${nameFor(host.settingsDirectory(env)).slice(0, 8)}.json`);
}

export function readInstallation(file: string): Installation | undefined {
  const found = readJsonObject(file);
  if (found === undefined) return undefined;
  const { url, key, keyId, madeHooksFile, original } = found;
  if (typeof url !== "string" || typeof key !== "string") {
    throw new SetupError(`${file} lacks the gate's address or key. Remove it and run throughline install again.`);
  }
  return {
    url,
    key,
    route: keptRoute(found.route),
    keyId: typeof keyId === "string" ? keyId : null,
    madeHooksFile: madeHooksFile === true,
    original: original as Installation["original"],
  };
}

/**
 * An installed hook names its file or its gate, and ignores the environment, where a person may keep a key that approves, and where
 * a repository's settings could name another server. Address, key and route always come from the same place.
 */
export function hookConnection(host: Host, source: KeySource, env: NodeJS.ProcessEnv): Connection {
  const version = String(readJsonObject(packagePath("package.json"))?.version);
  const said = { machine: hostname(), host: host.name, agent: env.THROUGHLINE_AGENT || host.name, version };
  return { ...keyAt(host, source, env), installation: String(new URLSearchParams(said)) };
}

function keyAt(host: Host, { connection: named, enrolled }: KeySource, env: NodeJS.ProcessEnv): Connection {
  if (enrolled !== undefined) {
    const enrolment = readEnrolment(env, enrolled);
    if (enrolment !== undefined) return enrolment;
    throw new SetupError(`This machine is not enrolled. Its person must run: ${loginCommand(enrolled)}`);
  }
  if (named === undefined && env.THROUGHLINE_KEY?.trim()) return agentConnection({}, env);
  const installation = readInstallation(named ?? installationFile(host, env));
  if (installation?.key === "") return keyAt(host, { enrolled: installation.url }, env);
  if (installation !== undefined) return { url: installation.url, key: installation.key, route: installation.route };
  const remedy = named === undefined ? "set THROUGHLINE_URL and THROUGHLINE_KEY" : `restore ${named}`;
  throw new SetupError(`The hook has no key. Run throughline install ${host.name}, or ${remedy}.`);
}
