import { spawnSync } from "node:child_process";

export const hasNamespaces = spawnSync("unshare", ["--map-root-user", "--mount", "true"]).status === 0;

/** The command sees a temporary directory as /etc. The machine's own is neither read nor changed. */
export const withEtc = (etc: string, command: string[]) => [
  ...["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"', etc],
  ...command,
];
