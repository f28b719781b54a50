import type { Driver } from "../driver.ts";
import { codex } from "../real-hosts.ts";

export const driver: Driver = {
  ...codex,
  logIn: (home, login) => codex.logIn(home, login),
  account: ({ user, organization }) => ({ id: user, organization }),
  command: (prompt, resume) => [process.execPath, codex.program, ...codex.args(prompt, resume)],
  hooksFile: ".codex/hooks.json",
  showsLink: true,
};
