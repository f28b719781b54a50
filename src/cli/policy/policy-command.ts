import { type Command, Option } from "commander";
import { OUTCOMES } from "../../model/decision.ts";
import { STARTS } from "../../policy/authoring/init.ts";
import { addServerOptions } from "../agent/server-options.ts";
import { CONNECTION_HELP } from "../connect.ts";
import { parseTime } from "../terminal/duration.ts";
import { once, oneOf } from "../terminal/options.ts";
import { limitOption, parseCount } from "../terminal/pages.ts";
import { jsonOption } from "../terminal/print.ts";
import { draft } from "./draft.ts";
import { evaluateOne } from "./eval.ts";
import { importPermissions } from "./import/import.ts";
import { diff, list, show } from "./inspect.ts";
import { build, init, publish, replace } from "./project.ts";
import { activate, rollback, withdraw } from "./switch.ts";
import { backtest, reportShadow, startShadow, stopShadow } from "./trials.ts";

const REVISION = "a revision's digest or its first digits, active or built-in";
const POLICY = `${REVISION}, or a project's directory`;

const HELP = `
The loop:
  throughline policy init policy        then edit policy/settings.yaml and policy/rules/
  throughline policy build policy
  throughline policy publish policy     prints the revision
  throughline policy backtest REVISION
  throughline policy shadow REVISION
  throughline policy activate REVISION
${CONNECTION_HELP}`;

export function register(program: Command): void {
  const policy = program.command("policy").description("Write, try out and activate policy").addHelpText("after", HELP);
  registerAuthoring(policy);
  const shadow = registerTrials(policy);
  registerRevisions(policy);
  for (const command of [...policy.commands, ...shadow.commands])
    if (command !== shadow) command.addOption(jsonOption());
}

function registerAuthoring(policy: Command): void {
  policy
    .command("init")
    .description("Write a working policy project, or refresh the schemas of one")
    .argument("<directory>", "where to write it")
    .addOption(new Option("--start <name>", "begin with the settings and cases of a kind of team").choices(STARTS))
    .action(init);
  policy
    .command("import")
    .description("Turn the permissions in Claude Code's settings into rules, and list those that cannot be")
    .argument("[files...]", "its settings files; by default the project's two and your own")
    .option("--into <directory>", "add them to this project's settings.yaml, instead of printing them")
    .action(importPermissions);
  addServerOptions(policy.command("draft"))
    .description("List an MCP server's tools, and draft a rule for them that you then review")
    .option("--into <directory>", "add it to this project's settings.yaml, instead of printing it")
    .action(draft);
  policy
    .command("replace")
    .description("Copy a built-in Rego file into a project, to take the original's place")
    .argument("<directory>", "the project")
    .argument("[file]", "the built-in file; leave it out to list them")
    .action(replace);
  policy
    .command("build")
    .description("Check, test and compile a project, and run its cases")
    .argument("[directory]", "the project", ".")
    .action(build);
  policy
    .command("eval")
    .description("Try one call or one past decision, and show which rules fired")
    .argument("[policy]", POLICY, "active")
    .addOption(new Option("-c, --command <text>", "a shell command").conflicts(["input", "decision"]))
    .addOption(new Option("-i, --input <file>", "a call as a case writes it, or a whole input").conflicts("decision"))
    .option("-d, --decision <id>", "a past decision")
    .action(evaluateOne);
  policy
    .command("publish")
    .description("Build a project and store it on the server. No answer changes yet")
    .argument("[directory]", "the project", ".")
    .option("-m, --comment <text>", "what it is for")
    .option(
      "--rules-from <revision>",
      "take the compiled rules from a revision with the same Rego, so that opa is not needed",
    )
    .addOption(new Option("-q, --quiet", "print only the revision").conflicts("json"))
    .action(publish);
}

function registerTrials(policy: Command): Command {
  const past = policy
    .command("backtest")
    .description("Evaluate past decisions under a candidate, and report what would change")
    .argument("[policy]", `${POLICY}, which is published first`);
  withReport(withFilters(past))
    .option("--since <time>", "from this time on: 7d, 2026-01-31 or 2026-01-31T09:00:00Z", once(parseTime))
    .option("--until <time>", "before this time", once(parseTime))
    .option("--decided-by <revision>", "only what this revision decided", once(String))
    .option("--resume <id>", "go on with a backtest that was cut short, or report on it again")
    .action(backtest);

  const shadow = policy
    .command("shadow")
    .description("Run a candidate beside live traffic, without affecting any answer");
  withFilters(shadow.command("start", { isDefault: true }))
    .description("Start recording where a candidate disagrees (the default)")
    .argument("<policy>", `${POLICY}, which is published first`)
    .action(startShadow);
  withReport(shadow.command("report"))
    .description("Report the disagreements so far")
    .argument("[id]", "the shadow; the newest by default")
    .action(reportShadow);
  shadow
    .command("stop")
    .description("Stop a shadow. Its report stays for 30 days")
    .argument("[id]", "needed if several are running")
    .action(stopShadow);
  return shadow;
}

function registerRevisions(policy: Command): void {
  const switching = (command: Command): Command =>
    command
      .option("-m, --comment <text>", "why; kept in the ledger")
      .option("--replacing <revision>", "fail unless this is the active revision");
  switching(policy.command("activate"))
    .description("Make a revision decide, on every server at once")
    .argument("<revision>", `${REVISION}. built-in goes on to follow upgrades`)
    .action(activate);
  switching(policy.command("rollback")).description("Undo the latest activation").action(rollback);
  policy
    .command("withdraw")
    .description("End a proposal that waits for a second person")
    .option("-m, --comment <text>", "why")
    .action(withdraw);
  policy
    .command("list")
    .description("List the revisions, newest first, and say which is active")
    .addOption(limitOption(20))
    .action(list);
  policy
    .command("show")
    .description("Show a revision, with the team's settings and sources")
    .argument("[revision]", REVISION, "active")
    .option("--settings", "print only its settings, the built-in ones included")
    .action(show);
  policy
    .command("diff")
    .description("Show how two policies differ. Given one, it is compared with the active revision")
    .argument("<policy>", POLICY)
    .argument("[other]", "the same")
    .action(diff);
}

function withFilters(command: Command): Command {
  return command
    .option("--project <name>", "only this project's decisions", once(String))
    .option("--agent <name>", "only this agent's", once(String))
    .option("--task <name>", "only this task's", once(String))
    .option("--action <name>", "only those with this action in any part", once(String))
    .option("--outcome <outcome>", "only those with this real outcome", once(oneOf(OUTCOMES)));
}

function withReport(command: Command): Command {
  return command
    .option("--examples <count>", "how many changed decisions to show in each direction", parseCount, 5)
    .option("--fail-on <what>", "exit with 1 if any answer gets looser, or on any change", oneOf(["looser", "change"]));
}
