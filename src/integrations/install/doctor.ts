import { existsSync, statSync } from "node:fs";
import { messageOf } from "../../model/errors.ts";
import { firstWords } from "../../shell/syntax/first-words.ts";
import { accountInUse } from "../hooks/account.ts";
import { enrolmentFile } from "../hooks/enrolment.ts";
import { howToStart, isDown } from "../hooks/gate-down.ts";
import { hookConnection, installationFile } from "../hooks/installation.ts";
import { findViewer } from "../hooks/viewer.ts";
import type { Diagnosis, Site } from "../hosts/host.ts";
import { findWorkplace, withProjectFrom } from "../workplace/workplace.ts";

/** Whether anything suggests that this host is meant to be gated. */
export async function isSetUp(site: Site): Promise<boolean> {
  const { setup } = await site.host.loadSetup();
  try {
    return existsSync(installationFile(site.host, site.env)) || setup.installed(site).length > 0;
  } catch {
    return true;
  }
}

/** Checks each link between the host and the gate. It records nothing. */
export async function diagnose(site: Site): Promise<Diagnosis[]> {
  const { setup } = await site.host.loadSetup();
  const found: Diagnosis[] = [];
  for (const check of [...setup.checks, checkGate]) {
    try {
      for await (const diagnosis of check(site)) found.push(diagnosis);
    } catch (error) {
      const message = messageOf(error);
      if (!found.some(([, known]) => known === message)) found.push(["problem", message]);
    }
  }
  return found;
}

async function* checkGate(site: Site): AsyncGenerator<Diagnosis> {
  const { host, directory, env } = site;
  const { setup } = await host.loadSetup();
  const words = firstWords(setup.installed(site).find(({ isGate }) => isGate)?.command ?? "");
  const given = (flag: string): string | undefined =>
    words.includes(flag) ? words[words.indexOf(flag) + 1] : undefined;
  const source = { connection: given("--connection"), enrolled: given("--enrolled") };
  const connection = hookConnection(host, source, env);
  const keyFile = source.enrolled === undefined ? source.connection : enrolmentFile(env);
  if (keyFile !== undefined && (statSync(keyFile).mode & 0o077) !== 0) {
    yield ["warning", `Other users can read the key. Run chmod 600 ${keyFile}.`];
  }

  const viewer = await findViewer(connection, { retries: 0 }).catch((error: unknown) => {
    const isRefused = (error as { code?: string }).code === "UNAUTHENTICATED";
    const renewal = source.enrolled === undefined ? `Run throughline install ${host.name}.` : "";
    const remedy = isRefused ? renewal : howToStart(connection, env);
    const blocked = isDown(error) ? "Only tools that talk or plan run." : "Every call is blocked.";
    throw new Error(`${messageOf(error)} ${blocked} ${remedy}`);
  });
  if (!viewer.permissions.includes("ACT")) {
    yield [
      "problem",
      `The key of ${viewer.caller} may not ACT, so every call is blocked. Give the hook an agent's key.`,
    ];
    return;
  }
  yield ["ok", `The gate at ${connection.url} knows the key as ${viewer.caller}.`];

  const { project, agent, role, task, workspace } = await findWorkplace({
    directory,
    agent: host.name,
    env: withProjectFrom(env, given("--project-from")),
  });
  const limits = {
    project: [project, viewer.projects],
    agent: [agent, viewer.agents],
    role: [role, viewer.roles],
  } as const;
  for (const [field, [value, allowed]] of Object.entries(limits)) {
    if (allowed?.includes(value) === false) yield ["problem", `The key is not for the ${field} "${value}".`];
  }
  yield workspace === undefined
    ? ["warning", "This directory is too wide to be a workspace, so an agent started here must ask for every file."]
    : ["ok", `An agent started here works on project "${project}", task "${task}", in ${workspace}.`];

  const account = await accountInUse(host, directory, connection.key, env);
  if (account === undefined && host.identity !== undefined) {
    yield [
      "warning",
      `No ${host.title} login or key is visible to the hook, so a change of account would go unnoticed.`,
    ];
  } else if (!viewer.attests.includes(host.provider)) {
    yield ["warning", `The key may not attest "${host.provider}" accounts, so records name no account.`];
  } else {
    const which = account
      ? `${host.provider} account ${account.id}`
      : `the account that ${host.title} names with each one`;
    yield ["ok", `Calls are attested as ${which}.`];
  }
}
