import type { Driver } from "../driver.ts";
import { claudeCode } from "../real-hosts.ts";

export const driver: Driver = {
  ...claudeCode,
  logIn: (home, login) => claudeCode.logIn(home, login),
  account: ({ user, organization }) => ({ id: user, organization }),
  command: (prompt, resume) => [process.execPath, claudeCode.program, ...claudeCode.args(prompt, resume)],
  hooksFile: ".claude/settings.json",
};
