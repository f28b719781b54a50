import { doubtCall, leadsIntoWorkspace, valuesOf } from "../calls/call.ts";
import { runTask } from "../calls/scripts.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import { literal, type Word } from "../syntax/word.ts";

export const TASKS: Usage = { handle: runTasks };

/** Programs that run the tasks which a project defines. */
export const TASK_RUNNERS: UsageTable = {
  "make, gmake": {
    ...TASKS,
    directory: "-C --directory",
    value: "-f --file --makefile",
    unsafe: "-E --eval",
    check: ownMakefile,
  },
  "just, task, rake, rails, ninja": {
    ...TASKS,
    directory: "-C",
    unsafe: "-c -e -E -p -f --command --shell --execute --justfile",
    // Rails runs any code against the application's database, or prints its credentials.
    outwardWhen: /^(?:runner|r|c|db|dbconsole|credentials:\w+)(?: |$)/,
  },
  "gradle, gradlew": { ...TASKS, text: "-x --tests", directory: "-p", unsafe: "-I --init-script" },
  "mvn, mvnw": {
    ...TASKS,
    longOptions: true,
    text: "-pl -P -T",
    read: "-f -s",
    outwardWhen: /(?:^| )(?:exec:exec|dependency:(?:get|copy)\b|[\w.-]+:[\w.-]+:[\w.:-]+)/,
  },
};

/** `make lint test` is two tasks, and each must pass. */
function runTasks(call: Call): undefined {
  const isTask = ({ text }: Word): boolean =>
    !/=|^\d+$|^\[0-9\]\*$/.test(text) && !(text === "run" && call.name[0] === "turbo");
  const tasks = call.operands.filter(isTask);
  const taken = new Set(tasks);
  const rest = call.words.filter((word) => !taken.has(word));
  // On make's command line a variable's value is pasted into recipes.
  if (call.operands.some(({ text }) => text.includes("=") && !/^(?!.*SHELL|.*FLAGS=-)\w+=[\w.,/-]*$/.test(text))) {
    doubtCall(call, "a variable on its command line can run commands");
  }
  for (const task of tasks.length > 0 ? tasks : [literal("default")]) runTask(call, task, rest);
}

function ownMakefile(call: Call): string | undefined {
  const files = valuesOf(call, "-f --file --makefile");
  return files.every((file) => file.text !== "-" && leadsIntoWorkspace(call, file))
    ? undefined
    : "its makefile is not the project's";
}
