import { rmSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { type Connection, endpointOf } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { messageOf, SetupError } from "../../model/errors.ts";
import type { JsonObject } from "../../model/json.ts";
import { type Installation, installationFile, readInstallation } from "../hooks/installation.ts";
import { replaceFile } from "../hooks/local-files.ts";
import { findViewer } from "../hooks/viewer.ts";
import { ownCommand } from "../hooks/wait-command.ts";
import type { Host } from "../hosts/host.ts";
import { HOST_TIMEOUT_SECONDS } from "../hosts/host.ts";
import { hooksFilePath, readHooksFile, withHandlers, writeHooksFile } from "./hooks-file.ts";

export type InstallOptions = { subject?: string; project?: string[]; wait?: number };

const CREATE_KEY = graphql(`mutation CreateHookKey($input: CreateApiKeyInput!) {
  createApiKey(input: $input) { key { id } secret }
}`);

const REVOKE_KEY = graphql("mutation RevokeHookKey($id: ID!) { revokeApiKey(id: $id) { id } }");

/** Gives the host a key and hooks, in place of any from before. Returns what it did, a line each. */
export async function install(
  host: Host,
  connection: Connection,
  options: InstallOptions,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const keyFile = installationFile(host, env);
  const handlers = handlersFor(host, keyFile, options.wait);
  const path = hooksFilePath(host, env);
  // A file that cannot be merged is found out before there is a key to take back.
  withHandlers(readHooksFile(path), host, handlers);
  const previous = readInstallation(keyFile);
  const { key, keyId, line } = await keyFor(host, connection, options, previous);
  const save = (installation: Installation): void => replaceFile(keyFile, `${JSON.stringify(installation)}\n`);

  try {
    // Read again, since a running host may have written to it meanwhile.
    const file = readHooksFile(path);
    const madeHooksFile = previous?.madeHooksFile === true || !file.exists;
    save({ url: endpointOf(connection.url).href, key, keyId, madeHooksFile });
    writeHooksFile(file, withHandlers(file, host, handlers));
  } catch (error) {
    if (keyId !== null && keyId !== previous?.keyId) await revoke(connection, keyId).catch(() => undefined);
    if (previous !== undefined) save(previous);
    else rmSync(keyFile, { force: true });
    throw new SetupError(`Could not install the hooks: ${messageOf(error)}`);
  }

  const lines = [`${line} It is kept in ${keyFile}.`, `Added the hooks to ${path}.`];
  const old = previous?.keyId;
  if (old != null && old !== keyId) {
    await revoke(connection, old).then(
      () => lines.push(`Revoked the earlier key ${old}.`),
      (error: unknown) => lines.push(`The earlier key ${old} at ${previous?.url} is not revoked: ${messageOf(error)}`),
    );
  }
  return lines;
}

/** The hooks go first, and whether or not the server is up: without their key they would block every call. */
export async function* uninstall(
  host: Host,
  connect: () => Connection | Promise<Connection>,
  env: NodeJS.ProcessEnv,
): AsyncGenerator<string> {
  const keyFile = installationFile(host, env);
  const installation = readInstallation(keyFile);
  const file = readHooksFile(hooksFilePath(host, env));
  const text = withHandlers(file, host, {});
  if (text === file.text) yield `${file.path} has no Throughline hooks.`;
  else {
    if (installation?.madeHooksFile && /^\s*\{\s*\}\s*$/.test(text)) rmSync(file.path);
    else writeHooksFile(file, text);
    yield `Removed the hooks from ${file.path}.`;
  }

  if (installation?.keyId != null) {
    try {
      await revoke(await connect(), installation.keyId);
    } catch (error) {
      throw new SetupError(
        `The key ${installation.keyId} is not revoked yet: ${messageOf(error)} ` +
          `Run this again with an admin key for ${installation.url}.`,
      );
    }
    yield `Revoked the key ${installation.keyId}.`;
  }
  rmSync(keyFile, { force: true });
}

function handlersFor(host: Host, keyFile: string, wait: number | undefined): Record<string, JsonObject> {
  const command = ownCommand("hook", host.name, "--connection", keyFile);
  const gate = {
    type: "command",
    // If Node or the package is gone, the shell's own exit code would let the tool run.
    command: `${command}${wait === undefined ? "" : ` --wait ${wait}`} || exit 2`,
    timeout: HOST_TIMEOUT_SECONDS,
    onFailure: "block",
    ...(wait ? { statusMessage: "Asking Throughline. A request may be waiting in its console." } : {}),
  };
  const observer = { type: "command", command, timeout: 30 };
  return Object.fromEntries(host.events.map((event) => [event, event === "PreToolUse" ? gate : observer]));
}

async function keyFor(
  host: Host,
  connection: Connection,
  { subject, project }: InstallOptions,
  previous: Installation | undefined,
): Promise<{ key: string; keyId: string | null; line: string }> {
  const viewer = await findViewer(connection);
  // On a team's server most people are handed a key, and may not make one.
  if (viewer.permissions.includes("ACT")) {
    if (subject !== undefined || project !== undefined) {
      throw new SetupError("--subject and --project are for a new key, which takes an admin key to make.");
    }
    const keyId = previous?.key === connection.key ? previous.keyId : null;
    return { key: connection.key, keyId, line: `Using the given key of ${viewer.caller}.` };
  }
  const input = {
    subject: subject ?? `${host.name}/${userInfo().username}@${hostname()}`,
    permissions: ["ACT" as const],
    projects: project ?? viewer.projects,
    attests: [host.provider],
  };
  const { createApiKey: made } = await request(connection, CREATE_KEY, { input });
  return { key: made.secret, keyId: made.key.id, line: `Made the key ${made.key.id} for ${input.subject}.` };
}

async function revoke(connection: Connection, id: string): Promise<void> {
  await request(connection, REVOKE_KEY, { id });
}
