import { join } from "node:path";
import { homeOf } from "../../integrations/hooks/local-files.ts";
import { controlOf, type Manager, RESTART_SECONDS, STOP_SECONDS } from "./manager.ts";

const UNIT = "throughline.service";

export function systemd(env: NodeJS.ProcessEnv): Manager {
  const { ask, order } = controlOf(["systemctl", "--user"], env);
  return {
    name: "systemd",
    file: join(env.XDG_CONFIG_HOME || join(homeOf(env), ".config"), "systemd", "user", UNIT),
    describe,
    logs: `journalctl --user --unit ${UNIT}`,
    schedule: "It starts when you log in. To start it at boot and keep it after you log out: loginctl enable-linger",
    async start() {
      await order("daemon-reload");
      await order("enable", UNIT);
      await order("restart", UNIT);
    },
    stop: () => order("disable", "--now", UNIT),
    isRunning: async () => (await ask("is-active", UNIT)) !== undefined,
  };
}

function describe(script: string): string {
  // Within quotes systemd reads C's escapes, and still expands % and $.
  const quoted = JSON.stringify(script).replace(/[%$]/g, "$&$&");
  return `[Unit]
Description=Throughline, the gate that an AI agent asks before it acts
StartLimitIntervalSec=0

[Service]
ExecStart=/bin/sh ${quoted}
Restart=always
RestartSec=${RESTART_SECONDS}
# The server stops its own database, once the calls in progress are answered.
KillMode=mixed
TimeoutStopSec=${STOP_SECONDS}

[Install]
WantedBy=default.target
`;
}
