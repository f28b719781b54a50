import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";

export type SystemUser = { uid: number; gid: number };

/** A PostgreSQL server on this machine. `account` is who runs it, when that cannot be the current user. */
export type Installation = { binDir: string; major: number; account: SystemUser | undefined };

export const OLDEST_MAJOR = 14;

/** Packagers keep each major version in a folder of its own, off the PATH: the parent, and how the folder's name starts. */
const VERSIONED_HOMES: readonly (readonly [string, string])[] = [
  ["/usr/lib/postgresql", ""], // Debian, Ubuntu
  ["/usr", "pgsql-"], // Red Hat
  ["/usr/lib", "postgresql"], // SUSE
  ["/opt/homebrew/opt", "postgresql"],
  ["/usr/local/opt", "postgresql"],
  ["/Applications/Postgres.app/Contents/Versions", ""],
];

/** Every installation that can run a private cluster, newest first. */
export function findInstallations(): Installation[] {
  // A private cluster is closed to other users by the permissions on its Unix socket.
  if (process.platform === "win32") return [];
  const account = process.getuid?.() === 0 ? (lookUpAccount("postgres") ?? lookUpAccount("nobody")) : undefined;
  const binDirs = candidateDirectories()
    .filter((directory) => existsSync(join(directory, "postgres")))
    .map((directory) => dirname(realpathSync(join(directory, "postgres"))))
    .filter((directory) => existsSync(join(directory, "initdb")));
  return [...new Set(binDirs)]
    .map((binDir) => ({ binDir, major: majorVersion(binDir, account), account }))
    .filter(({ major }) => major >= OLDEST_MAJOR)
    .sort((a, b) => b.major - a.major);
}

function candidateDirectories(): string[] {
  const chosen = process.env.THROUGHLINE_POSTGRES_BIN;
  if (chosen) return [chosen];
  const versioned = VERSIONED_HOMES.filter(([parent]) => existsSync(parent)).flatMap(([parent, prefix]) =>
    readdirSync(parent)
      .filter((name) => name.startsWith(prefix))
      .map((name) => join(parent, name, "bin")),
  );
  return [...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute), ...versioned];
}

/** Asked as the account that would run it, so that an installation which only root can reach gives NaN. */
function majorVersion(binDir: string, account: SystemUser | undefined): number {
  const options = { ...account, cwd: "/", encoding: "utf8", timeout: 10_000 } as const;
  const { stdout } = spawnSync(join(binDir, "postgres"), ["--version"], options);
  return Number(/\(PostgreSQL\) (\d+)/.exec(stdout ?? "")?.[1]);
}

function lookUpAccount(name: string): SystemUser | undefined {
  const { stdout } = spawnSync("id", [name], { encoding: "utf8", env: { PATH: "/usr/bin:/bin", LC_ALL: "C" } });
  const match = /^uid=(\d+).*? gid=(\d+)/.exec(stdout ?? "");
  return match ? { uid: Number(match[1]), gid: Number(match[2]) } : undefined;
}
