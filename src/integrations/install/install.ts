import { chmodSync, rmSync, statSync } from "node:fs";
import { type Connection, endpointOf } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { messageOf, SetupError } from "../../model/errors.ts";
import { fileTargets } from "../hooks/file-targets.ts";
import { type Installation, installationFile, readInstallation } from "../hooks/installation.ts";
import { routeToKeep } from "../hooks/kept-route.ts";
import { nameFor, replaceFile } from "../hooks/local-files.ts";
import { HOOK_PROGRAM, PROGRAM } from "../hooks/wait-command.ts";
import type { Host, SettingsEdit } from "../hosts/host.ts";
import { type HookOptions, hookCommands } from "./hook-commands.ts";
import { type KeyOptions, keyFor } from "./hook-key.ts";
import { lastingCommand } from "./launcher.ts";

export type InstallOptions = HookOptions & KeyOptions;

const REVOKE_KEY = graphql("mutation RevokeHookKey($id: ID!) { revokeApiKey(id: $id) { id } }");

/** Gives the host a key and hooks, in place of any from before. Returns what it did and what is next, a line each. */
export async function install(
  host: Host,
  connection: Connection & { isEnrolment?: boolean },
  options: InstallOptions,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const keyFile = installationFile(host, env);
  const { setup } = await host.loadSetup();
  if (setup.installedByAdmin(host, env).length > 0) {
    return [`Your company's managed settings gate ${host.title} already. throughline doctor checks the setup.`];
  }
  // An enrolment's key changes with each login, so its hooks name the gate.
  const source = connection.isEnrolment ? ["--enrolled", connection.url] : ["--connection", keyFile];
  const commands = hookCommands(
    [...lastingCommand(env, process.execPath, HOOK_PROGRAM), "hook", host.name, ...source],
    options,
  );
  // A file that cannot be merged is found out before there is a key to take back.
  const { path } = setup.edit(host, env, commands);
  const previous = readInstallation(keyFile);
  const { key, keyId, line } = await keyFor(host, connection, options, previous);
  const save = (installation: Installation): void => replaceFile(keyFile, `${JSON.stringify(installation)}\n`);

  try {
    // Read again, since a running host may have written to it meanwhile.
    const edit = setup.edit(host, env, commands);
    const madeHooksFile = previous?.madeHooksFile === true || !edit.exists;
    const made = {
      url: endpointOf(connection.url).href,
      route: connection.isEnrolment ? undefined : routeToKeep(connection.url, env),
      key: connection.isEnrolment ? "" : key,
      keyId,
      madeHooksFile,
    };
    const isFirst = setup.edit(host, env).after === edit.before;
    save(made);
    writeSettings(edit);
    // As for an empty file, or an empty list of hooks.
    const left = setup.edit(host, env).after;
    const original = left === edit.before ? undefined : { text: edit.before, digest: nameFor(left) };
    save({ ...made, original: isFirst ? original : previous?.original });
  } catch (error) {
    if (keyId !== null && keyId !== previous?.keyId) await revoke(connection, keyId).catch(() => undefined);
    if (previous !== undefined) save(previous);
    else rmSync(keyFile, { force: true });
    throw new SetupError(`Could not install the hooks: ${messageOf(error)}`);
  }

  const lines = [connection.isEnrolment ? line : `${line} It is kept in ${keyFile}.`, `Added the hooks to ${path}.`];
  const old = previous?.keyId;
  if (old != null && old !== keyId) {
    await revoke(connection, old).then(
      () => lines.push(`Revoked the earlier key ${old}.`),
      (error: unknown) => lines.push(`The earlier key ${old} at ${previous?.url} is not revoked: ${messageOf(error)}`),
    );
  }
  if (PROGRAM.includes("/_npx/")) {
    lines.push("The hooks run from npx's cache, and block every call once it is cleared. Install the package.");
  }
  return [...lines, `${setup.nextStep} throughline doctor checks the setup.`];
}

/** The hooks go first, and whether or not the server is up: without their key they would block every call. */
export async function* uninstall(
  host: Host,
  connect: () => Connection | Promise<Connection>,
  env: NodeJS.ProcessEnv,
): AsyncGenerator<string> {
  const keyFile = installationFile(host, env);
  const installation = readInstallation(keyFile);
  const edit = (await host.loadSetup()).setup.edit(host, env);
  if (edit.after === edit.before) yield `${edit.path} has no Throughline hooks.`;
  else {
    const after = installation?.original?.digest === nameFor(edit.after) ? installation.original.text : edit.after;
    if (installation?.madeHooksFile && /^\s*(\{\s*\}\s*)?$/.test(after)) rmSync(edit.path);
    else writeSettings({ ...edit, after });
    yield `Removed the hooks from ${edit.path}.`;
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

/** Through a symbolic link, as into a repository of dotfiles, and with the mode that the file has. */
function writeSettings({ path, exists, after }: SettingsEdit): void {
  const target = fileTargets(path, "/").at(-1) ?? path;
  const mode = exists ? statSync(target).mode & 0o777 : 0o600;
  replaceFile(target, after, mode);
  chmodSync(target, mode);
}

async function revoke(connection: Connection, id: string): Promise<void> {
  await request(connection, REVOKE_KEY, { id });
}
