import { join } from "node:path";
import { git } from "./git.ts";
import type { Repository } from "./repository.ts";

/** The project of the remote `origin`, or else of the first remote. Undefined if that is a folder, or there is none. */
export async function remoteProject({ root, commonDirectory }: Repository): Promise<string | undefined> {
  const config = ["config", "--file", join(commonDirectory, "config"), "--includes", "--null"];
  const { stdout } = await git([...config, "--get-regexp", String.raw`^remote\..*\.url$`], { cwd: root });
  const remotes = stdout.split("\0").map((line) => line.split("\n"));
  const [, address] = remotes.find(([name]) => name === "remote.origin.url") ?? remotes[0] ?? [];
  return address === undefined ? undefined : projectAt(address);
}

/**
 * The repository's path at its server, such as acme/shop. The server is left out, since SSH aliases give one many names,
 * and with it go any user and password.
 */
export function projectAt(address: string): string | undefined {
  const [, host = "", path = ""] =
    /^(?!file:)[a-z][a-z\d+.-]*:\/\/([^/]+)\/([^?#]*)/i.exec(address.trim()) ??
    /^([^/:]{2,}):(?!\/\/)(.*)/.exec(address.trim()) ??
    [];
  const segments = path
    .toLowerCase()
    .replace(/\.git\/*$/, "")
    .split("/")
    .filter(Boolean);
  // Azure DevOps and Bitbucket Data Center spell one path in two ways, for SSH and for HTTPS.
  const isPrefixed =
    segments[0] === "v3" ? /(azure|visualstudio)\.com/i.test(host) : segments[0] === "scm" && segments.length === 3;
  return segments.filter((segment, index) => segment !== "_git" && !(isPrefixed && index === 0)).join("/") || undefined;
}
