import { execFileSync } from "node:child_process";
import { chmodSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { SetupError } from "../../model/errors.ts";
import type { Backend } from "../backend.ts";
import { type Cluster, initCluster, startPostmaster } from "./cluster.ts";
import { type Engine, LOCAL_CONNECTION } from "./engine.ts";
import { findInstallations, type Installation, OLDEST_MAJOR } from "./installations.ts";
import { shortAlias } from "./sockets.ts";
import { supervise } from "./supervise.ts";

const HOW_TO_FIND = "or name the folder of its programs in THROUGHLINE_POSTGRES_BIN";

/** A private cluster, run from the PostgreSQL that is installed on this machine. */
export const postgresEngine: Engine = {
  async create(folder) {
    const [newest] = findInstallations();
    if (!newest) throw new SetupError(`PostgreSQL ${OLDEST_MAJOR} or later was not found. Install it, ${HOW_TO_FIND}.`);
    await initCluster(clusterIn(folder, newest));
  },

  async run(folder, major, log) {
    const installations = findInstallations();
    const installation = installations.find((candidate) => candidate.major === major);
    if (!installation) {
      const found = installations.map((other) => other.major).join(", ") || "none";
      throw new SetupError(
        `The database in ${folder} needs PostgreSQL ${major} (found: ${found}). Install that version, ${HOW_TO_FIND}.`,
      );
    }
    repairCopiedFolder(folder, installation);
    const stop = await supervise((signal) => startPostmaster(clusterIn(folder, installation), signal), log);
    const socket = reachCluster(folder);
    return { connection: socket.connection, stop: () => stop().finally(socket.stop) };
  },
};

/** The way to a private cluster that is running. Stopping it leaves the cluster alone. */
export function reachCluster(folder: string): Pick<Backend, "connection" | "stop"> {
  const alias = shortAlias(folder);
  return { connection: { ...LOCAL_CONNECTION, host: alias.path }, stop: async () => alias.close() };
}

function clusterIn(directory: string, installation: Installation): Cluster {
  return { installation, directory, logFile: join(dirname(directory), "postgres.log") };
}

/** A copy often loses the owner and the mode that PostgreSQL insists on. */
function repairCopiedFolder(folder: string, { account }: Installation): void {
  chmodSync(folder, 0o700);
  if (account && statSync(folder).uid !== account.uid) {
    execFileSync("chown", ["-hR", `${account.uid}:${account.gid}`, folder], {
      env: { PATH: "/usr/bin:/bin:/usr/sbin" },
    });
  }
}
