// A version manager keeps each Node in a folder of its own, and an upgrade removes the one that a hook or service names.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { firstWords } from "../../shell/syntax/first-words.ts";
import { hooksDirectory, replaceFile } from "../hooks/local-files.ts";
import { PROGRAM } from "../hooks/wait-command.ts";
import type { Diagnosis } from "../hosts/host.ts";

/** The folders of nvm, Homebrew, fnm, asdf and mise, Volta, and nodenv. */
const VERSIONED =
  /\/(versions\/node|Cellar\/node(@\d+)?|node-versions|installs\/node(js)?|image\/node|\.?nodenv\/versions)\/v?\d+\.\d+[^/]*(\/installation)?\/bin\/node$/;

/** It uses only the shell's built-ins and its arguments, so neither the PATH nor the directory has a say. */
const SCRIPT = `# Written by Throughline. Usage: [--find] NODE PROGRAM ARGUMENT...
# Runs PROGRAM with NODE or, once that is removed, with the newest Node that was installed beside it.
find=
if [ "$1" = --find ]; then find=yes; shift; fi
node=$1 program=$2
shift 2
if [ ! -x "$node" ] || [ ! -f "$program" ]; then
  case $node in */installation/bin/node) tail=/installation/bin/node ;; *) tail=/bin/node ;; esac
  old=\${node%"$tail"} named=$program best=20019 node=
  for folder in "\${old%/*}"/*; do
    version=\${folder##*/}
    version=\${version#v}
    major=\${version%%.*} minor=\${version#*.}
    minor=\${minor%%.*}
    case $major.$minor in .* | *. | 0* | *.0?* | *[!0-9.]*) continue ;; esac
    # A link could lead into a workspace.
    if [ -L "$folder" ] || [ -L "$folder\${tail%/node}" ] || [ -L "$folder$tail" ]; then continue; fi
    # A package that was installed globally has moved with its Node.
    moved=$named
    if [ ! -f "$named" ]; then moved=$folder\${named#"$old"}; fi
    if [ -x "$folder$tail" ] && [ -f "$moved" ] && [ $((major * 1000 + minor)) -ge "$best" ]; then
      best=$((major * 1000 + minor)) node=$folder$tail program=$moved
    fi
  done
  if [ -z "$node" ]; then
    echo "Throughline cannot start: its Node or its package is gone. Install the package, then run throughline install." >&2
    exit 1
  fi
fi
if [ -n "$find" ]; then exit 0; fi
exec "$node" "$program" "$@"
`;

const SHELL = "/bin/sh";

export function isVersioned(node: string): boolean {
  return VERSIONED.test(node);
}

/** The words that run this program, now and after an upgrade of Node. It writes the script that they may name. */
export function lastingCommand(
  env: NodeJS.ProcessEnv,
  node: string = process.execPath,
  program: string = PROGRAM,
): string[] {
  if (!isVersioned(node)) return [node, program];
  replaceFile(launcherFile(env), SCRIPT);
  return [SHELL, launcherFile(env), node, program];
}

/** Whether these words go through the launcher, and it has something to run. Nothing that they name is started. */
export function findsNode([shell, file, ...rest]: string[], env: NodeJS.ProcessEnv): boolean {
  return shell === SHELL && file === launcherFile(env) && spawnSync(SHELL, [file, "--find", ...rest]).status === 0;
}

/** What is wrong with the program that a hook's command runs, if anything. */
export function checkProgram(command: string, remedy: string, env: NodeJS.ProcessEnv): Diagnosis | false {
  const words = firstWords(command);
  const program = words.slice(0, words.indexOf("hook"));
  const gone = findsNode(program, env) ? undefined : program.find((word) => word.startsWith("/") && !existsSync(word));
  if (gone !== undefined) return ["problem", `The hook runs ${gone}, which is gone. ${remedy}`];
  return isVersioned(program[0] ?? "") && ["warning", `The hook names a Node that an upgrade will remove. ${remedy}`];
}

function launcherFile(env: NodeJS.ProcessEnv): string {
  return join(hooksDirectory(env), "launch.sh");
}
