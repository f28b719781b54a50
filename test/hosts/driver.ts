import { expect, onTestFinished } from "vitest";
import { git } from "../support/git.ts";
import { makeHome, personAt, start, throughline } from "../support/hooks.ts";
import { ALICE, type Login } from "../support/host-accounts.ts";
import { type Call, type Step, startScriptedModel } from "./scripted-model.ts";

type Env = Record<string, string>;

/** How to run a real host. One that drivers/NAME.ts exports as `driver` is taken through scenario.test.ts. */
export type Driver = {
  name: string;
  /** Writes its settings, with its own prompts out of the way, and returns all of its environment. */
  prepare(home: string, modelUrl: string): Env;
  /** Called after `prepare`, and again to change the account. It may do so in `env`. */
  logIn(home: string, login: Login, env: Env): void;
  /** What the gate is told of that login. */
  account(login: Login): object;
  /** One run to its end, with no terminal. */
  command(prompt: string, resume: boolean): string[];
  /** The file that `install` writes, from the home directory. */
  hooksFile: string;
  trustHooks?(cwd: string, env: Env): Promise<void>;
  /** Whether such a run shows the person the link of a request. */
  showsLink?: boolean;
  shell(command: string): Call;
  write(path: string): Call;
  /** Absent if its hooks cannot tell a sub-agent's calls from its parent's. */
  delegate?(prompt: string): Step[];
};

/** The host, logged in and gated by this server, in a new home with a repository. */
export async function gatedHost(host: Driver, server: { url: string; adminKey: string }, { trusted = true } = {}) {
  const { home, project, repository, remote, head } = makeHome();
  const model = await startScriptedModel();
  onTestFinished(() => {
    model.stop();
    expect(model.strayTraffic, "addresses beyond loopback that the host tried").toEqual([]);
  });
  const env = host.prepare(home, model.url);
  const options = { cwd: repository, env };
  host.logIn(home, ALICE, env);

  const admin = { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: server.adminKey };
  expect(await throughline(["install", host.name], { cwd: repository, env: admin })).toMatchObject({ code: 0 });
  if (trusted) await host.trustHooks?.(repository, env);

  const terminal: string[] = [];
  /** One run of the host, to its end. Returns what the model was told of each call. */
  const play = async (resume: boolean, ...steps: Step[]) => {
    const { prompt, results } = model.script(...steps);
    const ending = await start(host.command(prompt, resume), options);
    expect(ending.code, ending.stderr).toBe(0);
    terminal.push(ending.stdout + ending.stderr);
    expect(results, terminal.at(-1)).toHaveLength(steps.length);
    return results;
  };
  const person = personAt(server);
  const pushed = () => git(remote, "for-each-ref", "--format=%(objectname)");
  const decisions = () => person.decisions(project);
  return { home, project, repository, remote, head, model, options, play, terminal, person, pushed, decisions };
}
