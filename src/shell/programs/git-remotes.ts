import { isJsonObject, type Json } from "../../model/json.ts";
import { access, doubtCall, has, isInWorkspace, reportRun, valuesOf } from "../calls/call.ts";
import type { Call } from "../calls/usage.ts";
import { act, WRITE } from "../syntax/shell.ts";
import { isExact, literal, type Word } from "../syntax/word.ts";
import { reportAddress } from "./network.ts";

/** Fetching from a remote that the repository already has is ordinary. Naming an address is not. */
export function contact(call: Call): undefined {
  const [remote, ...rest] = call.operands;
  const clones = call.name[1] === "clone";
  if (remote !== undefined && (clones || !/^\w[\w.-]*$/.test(remote.text))) reportAddress(call, "net.fetch", remote);
  // An option that is not listed may have taken the first operand, and `--multiple` makes each a remote.
  for (const word of clones ? [] : rest) {
    if (/:\/\/|^[\w.-]+@[\w.-]+:|^[/~.]/.test(word.text)) reportAddress(call, "net.fetch", word);
  }
  const overwrites = has(call, "-f --force") && has(call, "-t --tags");
  const prunesOwn = has(call, "-p --prune") && rest.some(({ text }) => /:(?!refs\/remotes\/)/.test(text));
  if (overwrites || prunesOwn) act(call.shell, "git.discard", call.line);
  if (clones) access(call, WRITE, rest[0] ?? literal("."));
  else if (rest.some(({ text }) => text.includes(":") && (text.startsWith("+") || has(call, "-f --force")))) {
    act(call.shell, "git.discard", call.line);
  }
  reportRun(call);
}

/** One `git.push` part for each `remote/branch`, and a `git.discard` beside it where history can be lost. */
export function push(call: Call): undefined {
  const { shell } = call;
  const [remote = valuesOf(call, "--repo")[0], ...refspecs] = call.operands;
  if (!call.operands.every(isExact)) doubtCall(call, "what it pushes is not known");
  const named = refspecs.map((refspec) => targetOf(remote, refspec));
  const isOpen =
    named.length === 0 || named.includes(undefined) || has(call, "--all --branches --mirror --tags --follow-tags");
  const observed = observedTargets(shell.snapshot);
  const targets = [...named.filter((target) => target !== undefined), ...observed];

  const overwrites =
    has(call, "-f -d --force --force-with-lease --delete --mirror --prune") ||
    refspecs.some(({ text }) => /^[+:]/.test(text));
  for (const target of isOpen && observed.length === 0 ? [...targets, undefined] : targets) {
    act(shell, "git.push", target);
    if (overwrites) act(shell, "git.discard", target ?? call.line);
  }
  // `origin` in another repository is another remote.
  if (!call.scope.directories.every((each) => isInWorkspace(shell, each))) reportRun(call);
}

function targetOf(remote: Word | undefined, { text }: Word): string | undefined {
  const ref = text.slice(text.lastIndexOf(":") + 1).replace(/^\+/, "");
  return /^(?:HEAD|@|)$|\*/.test(ref) ? undefined : `${remote?.text}/${shortRef(ref)}`;
}

function shortRef(ref: string): string {
  return ref.replace(/^(?:refs\/)?(?:heads|tags)\//, "");
}

/** Where a bare `git push` goes depends on the repository, which only the host can see. */
function observedTargets(snapshot: Json): string[] {
  const pushes = isJsonObject(snapshot) && Array.isArray(snapshot.pushes) ? snapshot.pushes : [];
  return pushes.filter(isJsonObject).flatMap(({ remote, ref }) => {
    return typeof remote === "string" && typeof ref === "string" ? [`${remote}/${shortRef(ref)}`] : [];
  });
}
