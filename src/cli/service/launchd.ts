import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { commandLine } from "../../integrations/command-line.ts";
import { serviceScript } from "../../integrations/hooks/gate-down.ts";
import { homeOf } from "../../integrations/hooks/local-files.ts";
import { controlOf, type Manager, RESTART_SECONDS, STOP_SECONDS } from "./manager.ts";

const LABEL = "throughline";

export function launchd(env: NodeJS.ProcessEnv): Manager {
  const { ask, order } = controlOf(["launchctl"], env);
  const domain = `gui/${userInfo().uid}`;
  const target = `${domain}/${LABEL}`;
  const file = join(homeOf(env), "Library", "LaunchAgents", `${LABEL}.plist`);
  const log = join(dirname(serviceScript(env)), "service.log");
  const isLoaded = async (): Promise<boolean> => (await ask("print", target)) !== undefined;

  async function stop(): Promise<void> {
    if (!(await isLoaded())) return;
    // It may return, even with an error, while the service is still ending. Until then it cannot be loaded again.
    await ask("bootout", target);
    for (const end = Date.now() + STOP_SECONDS * 1000; await isLoaded(); await sleep(200)) {
      if (Date.now() > end) return order("bootout", target);
    }
  }

  return {
    name: "launchd",
    file,
    describe: (script) => describe(script, log),
    logs: commandLine(["tail", log]),
    schedule: "It starts when you log in.",
    async start() {
      await stop();
      await order("enable", target);
      await order("bootstrap", domain, file);
    },
    stop,
    isRunning: async () => /^\s*state = running$/m.test((await ask("print", target)) ?? ""),
  };
}

function describe(script: string, log: string): string {
  const string = (text: string): string =>
    `<string>${text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</string>`;
  // Without ProcessType, launchd throttles the CPU and disk of a server that every tool call waits for.
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key><array>${string("/bin/sh")}${string(script)}</array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ThrottleInterval</key><integer>${RESTART_SECONDS}</integer>
  <key>ExitTimeOut</key><integer>${STOP_SECONDS}</integer>
  <key>ProcessType</key>${string("Interactive")}
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>
`;
}
