import { access, has, hasRole, prints, reportRun } from "../calls/call.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import type { Exit } from "../syntax/scope.ts";
import { READ, WRITE } from "../syntax/shell.ts";
import { literal, withText } from "../syntax/word.ts";

/** Programs that create, change or remove the files that their operands name. */
export const WRITERS: UsageTable = {
  tee: { anywhere: true, operands: "write" },
  touch: { anywhere: true, operands: "write", text: "-d -t --date", list: "-r --reference" },
  mkdir: { anywhere: true, operands: "create", text: "-m --mode" },
  mktemp: { anywhere: true, unsafe: "-p --tmpdir", handle: makeTemporary },
  rm: { anywhere: true, operands: "delete", tree: "-r -R --recursive" },
  "rmdir, unlink, shred": { anywhere: true, operands: "delete" },
  rimraf: { anywhere: true, operands: "delete", recursive: true },
  truncate: { anywhere: true, operands: "write", text: "-s --size" },
  "chmod, chown, chgrp": { anywhere: true, tree: "-R --recursive", unsafe: "--reference", handle: changeMode },
  dd: { anywhere: true, handle: copyBlocks },
  "mkfs, mke2fs, mkswap, wipefs, blkdiscard": { anywhere: true, operands: "write", text: "-t -L" },
};

function makeTemporary(call: Call): Exit {
  for (const template of call.operands) access(call, WRITE, template);
  return prints(call, call.operands.length === 0 ? [literal("/tmp/tmp.XXXXXXXXXX")] : undefined);
}

function changeMode(call: Call): undefined {
  // In `chmod -x FILE` the mode looks like an option.
  const modeIsOption = call.name[0] === "chmod" && has(call, "-x -w -r -s -X");
  const [mode, ...paths] = modeIsOption ? [literal("-"), ...call.operands] : call.operands;
  const opensUp = /^0*(?:[1-7]\d{3}|\d\d[2367])$|[+=]\w*s|(?:^|,)[ug]*[oa][ugoa]*[+=]\w*w/.test(mode?.text ?? "");
  reportRun(call, opensUp && call.name[0] === "chmod" ? ["open"] : []);
  for (const path of paths) access(call, { ...WRITE, namesOnly: true, tree: hasRole(call, "tree") }, path);
}

function copyBlocks(call: Call): undefined {
  reportRun(call);
  for (const word of call.operands) {
    if (/^[io]f=/.test(word.text))
      access(call, word.text[0] === "i" ? READ : WRITE, withText(word, word.text.slice(3)));
  }
}
