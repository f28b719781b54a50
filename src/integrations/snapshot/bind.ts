// The digests that bind an approval to what is on the disk, and the text that its approver is shown.
import { createHash, createHmac } from "node:crypto";
import { readlinkSync } from "node:fs";
import type { Preview } from "../../client/types.ts";
import { digestOf } from "../../model/digest.ts";
import type { DiskFile } from "../../model/disk-facts.ts";
import { isLink } from "../hooks/file-targets.ts";
import { realPath } from "../workplace/repository.ts";
import { filesBelow, readBlocks, readText, statOf } from "./files.ts";
import type { Inputs } from "./inputs.ts";
import { MAX_SCRIPT_BYTES, MAX_TEXT_BYTES } from "./local-disk.ts";

/** More files than this are bound by one digest for each directory, and one for the rest. */
const MAX_LISTED = 200;
const MAX_HASHED_FILES = 20_000;
const MAX_HASHED_BYTES = 256 * 1024 * 1024;

/** Of a directory's files, those that say what a tool will do. */
const INSTRUCTIONS = /\.(?:tf|hcl|sql)$|(?:^|\/)(?:Dockerfile|(?:docker-)?compose[^/]*\.ya?ml)$/;

/** How the policy would rule if the agent read a file itself. */
type Sight = "open" | "closed" | "secret";

export type Binder = {
  /** Keys the digests of what is not open. */
  key: string;
  foresee(operation: { action: string; targets: string[] }): Promise<Preview>;
};

export type Bound = { files: Record<string, DiskFile>; secrets: Set<string> };

export async function bind(inputs: Inputs, scripts: ReadonlySet<string>, { key, foresee }: Binder): Promise<Bound> {
  const digestFor = digester();
  const keyed = (digest: string): string => `hmac-sha256:${createHmac("sha256", key).update(digest).digest("hex")}`;
  const together = (paths: string[]): DiskFile => ({
    files: paths.length,
    digest: keyed(digestOf(paths.map((path) => [path, digestFor(path)]))),
  });

  const files: Bound["files"] = {};
  const named = [...new Set([...scripts, ...inputs.files])];
  const listed = new Set(named.slice(0, Math.max(MAX_LISTED, scripts.size)));
  if (named.length > listed.size) files["(the other files that it names)"] = together(named.slice(listed.size));
  for (const directory of inputs.directories) {
    const members = filesBelow(directory);
    if (listed.size + members.length > MAX_LISTED) files[directory] = together(members);
    else for (const member of members) listed.add(member);
  }

  const paths = [...listed];
  // A link may give a secret an ordinary name.
  const asked = [...new Set([...paths, ...paths.map(realPath)])];
  const answers = asked.length === 0 ? [] : sightsIn(await foresee({ action: "fs.read", targets: asked }), asked);
  const secrets = new Set<string>();
  let room = MAX_TEXT_BYTES;
  for (const path of paths) {
    const sights = [path, realPath(path)].map((each) => answers[asked.indexOf(each)] ?? "secret");
    const isOpen = sights.every((sight) => sight === "open");
    if (sights.includes("secret")) secrets.add(path);
    const isShown = scripts.has(path)
      ? !secrets.has(path)
      : isOpen && (inputs.files.has(path) || INSTRUCTIONS.test(path));
    const start = isShown && room > 0 ? readText(path, MAX_SCRIPT_BYTES) : undefined;
    const text = start?.isWhole && !/[\0\uFFFD]/.test(start.text) ? start.text : undefined;
    room -= text?.length ?? 0;
    files[path] = { digest: isOpen ? digestFor(path) : keyed(digestFor(path)), ...(text !== undefined && { text }) };
  }
  return { files, secrets };
}

/** The policy knows a team's secrets, and this machine does not. A path of which it says nothing is taken for one. */
function sightsIn({ rulings }: Preview, paths: string[]): Sight[] {
  return paths.map((_, index) => {
    const own = rulings.filter(({ part }) => part === index);
    if (own.length === 0 || own.some(({ effect, rule }) => effect === "DENY" || rule === "secret-file"))
      return "secret";
    return own.every(({ effect }) => effect === "ALLOW") ? "open" : "closed";
  });
}

/** Past its allowance it goes by a file's size and time of change, which errs towards a change. */
function digester(): (path: string) => string {
  let [filesLeft, bytesLeft] = [MAX_HASHED_FILES, MAX_HASHED_BYTES];
  return (path) => {
    const stats = statOf(path);
    if (!stats?.isFile()) return digestOf(["not a file", isLink(path) ? readlinkSync(path) : null]);
    const hash = createHash("sha256");
    const fits = filesLeft-- > 0 && stats.size <= bytesLeft;
    if (fits) bytesLeft -= stats.size;
    const isRead = fits && readBlocks(path, 1024 * 1024, (block) => Boolean(hash.update(block)));
    return isRead ? `sha256:${hash.digest("hex")}` : digestOf(["unread", stats.size, stats.ctimeMs]);
  };
}
