import { type Command, InvalidArgumentError } from "commander";
import type { Dimension } from "../../audit/search/counts.ts";
import type { FindingKind } from "../../audit/search/findings.ts";
import { PERMISSIONS } from "../../model/principal.ts";
import { CONNECTION_HELP } from "../connect.ts";
import { parseTime } from "../terminal/duration.ts";
import { commaList, once, oneOf, repeated } from "../terminal/options.ts";
import { limitOption } from "../terminal/pages.ts";
import { jsonOption } from "../terminal/print.ts";
import { exportLedger, FORMATS } from "./export.ts";
import { addFilters, addNamedFilters, LISTS } from "./filters.ts";
import { counts, findings, history, timeline } from "./history.ts";
import { permissions } from "./permissions.ts";
import type { VerifyFlags } from "./verify.ts";

const DIMENSIONS: readonly Dimension[] = [
  "HOUR",
  "DAY",
  "OUTCOME",
  "REASON",
  "ACTION",
  "RULE",
  "PROJECT",
  "CALLER",
  "PERSON",
  "TARGET",
];

const KINDS: readonly FindingKind[] = [
  "ACCOUNT_CHANGED",
  "INVALID_CLAIM",
  "NO_RECEIPT",
  "OPERATION_MISMATCH",
  "NO_RESULT",
  "RECEIPT_REUSED",
  "SYSTEM_ACTION",
  "KEY_REFUSED",
];

const KEY_HELP = "the verifier key that you trust, or a file that holds it";

const HELP = `
What of consequence happened last quarter?     throughline audit report --out report.html
Who approved this, and which account ran it?   throughline audit history --target origin/release
Did anything run without permission?           throughline audit findings
Has anyone changed the record?                 throughline audit verify --live --key VERIFIER_KEY
${CONNECTION_HELP}`;

const EXPORT_HELP = `
With no --list, every kind of entry is exported, and the filters are --project, --task, --since and --until.
A filter, --from or a credential with limits makes the file partial. Only jsonl can be verified.`;

const REPORT_HELP = `
  throughline audit report 2026-Q3 --time-zone Europe/Paris --out q3.html

A period is a quarter, last-quarter (the default), this-quarter, a month (2026-07), a year, or a range
(2026-02..2026-04). --since and --until take its place. It exits with 1 if the database differs from the signed log.`;

const VERIFY_HELP = `
It exits with 0 only if all is intact. A file needs no server or database.
With a file and --live, the live ledger must also extend the file's checkpoint.`;

// Loaded on use, so that the other commands do not pay for the verifier's imports.
const ledger = (): Promise<typeof import("./ledger.ts")> => import("./ledger.ts");

export function register(program: Command): void {
  const audit = program
    .command("audit")
    .description("Search history, export it, and prove that it is unchanged")
    .addHelpText("after", HELP);
  addQuestions(audit);
  addEvidence(audit);
  addUpkeep(audit);
}

function addQuestions(audit: Command): void {
  addFilters(audit.command("history"), LISTS)
    .description("List decisions, approvals, sessions or invocations, newest first")
    .argument("[list]", LISTS.join(", "), oneOf(LISTS), "decisions")
    .addOption(limitOption())
    .action(history);
  addFilters(audit.command("counts"), ["decisions"])
    .description("Count decisions")
    .option(
      "--by <names>",
      "any of hour or day, outcome, reason, action, rule, project, caller, person, target (default: outcome)",
      (text, earlier?: Dimension[]) => commaList(text, earlier).map(oneOf(DIMENSIONS)),
    )
    .option("--time-zone <name>", "where days begin, such as Europe/Paris (default: UTC)")
    .action(counts);
  addFilters(audit.command("findings"), [])
    .description("Count what may need looking into, or list one kind")
    .argument("[kind]", KINDS.join(", "), oneOf(KINDS))
    .addOption(limitOption())
    .action(findings);
  addNamedFilters(audit.command("permissions"), ["since", "until", "project", "caller", "person"])
    .description("List who held which permissions when, newest first")
    .option("--permission <name>", `only those who held it: ${PERMISSIONS.join(", ")}`, once(oneOf(PERMISSIONS)))
    .addOption(limitOption())
    .addHelpText("after", "\nA credential with limits sees the keys and sign-ins that are no wider than its own.")
    .action(permissions);
  audit
    .command("timeline")
    .description("Show all that happened in a task, oldest first")
    .argument("<project>", "the task's project")
    .argument("<task>", "the task")
    .addOption(limitOption(500))
    .action(timeline);
  for (const command of audit.commands) command.addOption(jsonOption());
}

function addEvidence(audit: Command): void {
  addFilters(audit.command("report"), [])
    .description("List everything consequential in a period: who asked, who approved, and what ran")
    .argument("[period]", "such as 2026-Q3 (default: last-quarter)")
    .option("--time-zone <name>", "where the period begins and times are told, such as Europe/Paris (default: UTC)")
    .option("-o, --out <file>", "a new .csv, .html or .jsonl file (default: an overview on standard output)")
    .option("--format <name>", "csv, html or jsonl (default: by the file's name)", oneOf(["csv", "html", "jsonl"]))
    .addHelpText("after", REPORT_HELP)
    .action(async (period, options) => (await import("./report.ts")).report(period, options));
  addFilters(audit.command("export"), LISTS)
    .description("Write the ledger, or a part of it, as evidence, CSV or OCSF")
    .option("-o, --out <file>", "a new file, or with --follow one to carry on (default: standard output)")
    .option("--format <name>", "jsonl, csv or ocsf (default: by the file's name, or jsonl)", oneOf(FORMATS))
    .option("--list <name>", `only ${LISTS.join(", or ")}`, oneOf(LISTS))
    .option("--from <index>", "start at this entry", parseIndex)
    .option("--extends <checkpoint>", "let a partial file prove that the ledger extends this kept checkpoint")
    .option("--follow", "keep writing new entries as they are made (ocsf)")
    .addHelpText("after", EXPORT_HELP)
    .action(exportLedger);
  audit
    .command("verify")
    .description("Check an evidence file, or the live ledger and its tables")
    .argument("[file]", "a file from `audit export`, or - for standard input")
    .option("--key <key>", KEY_HELP, once(String))
    .option("--since <checkpoint>", "prove that the ledger extends a checkpoint that you kept", repeated(String))
    .option("--replay", "evaluate every decision again with its own policy")
    .option("--live", "check the running ledger, and hold its tables against it")
    .option("--direct", "with --live, read the database itself: DATABASE_URL, or the data directory's")
    .option("--rotations <file>", "from `audit key --rotations`, for a file that is older than the key")
    .addOption(jsonOption())
    .addHelpText("after", VERIFY_HELP)
    .action(async (file: string | undefined, flags: VerifyFlags) =>
      (await import("./verify.ts")).verifyLedger(file, flags),
    );
  audit
    .command("checkpoint")
    .description("Get the signed checkpoint, to keep where the operator cannot reach it")
    .option("-o, --out <file>", "a new file (default: standard output)")
    .option("--key <key>", KEY_HELP, once(String))
    .option("--since <checkpoint>", "fail unless the ledger extends this kept one", once(String))
    .action(async (options) => (await ledger()).checkpoint(options));
  audit
    .command("key")
    .description("Print the verifier key, as the server reports it")
    .option("--rotations", "print the signed notes that link each key to the next instead")
    .addOption(jsonOption())
    .action(async (options) => (await ledger()).showKey(options));
}

function addUpkeep(audit: Command): void {
  audit
    .command("erase")
    .description("Remove stored content for good. The entries stay, and the ledger still verifies")
    .option(
      "--decision <id>",
      "a decision's, with its evidence and the comments on its request",
      once((id) => id.trim()),
    )
    .option("--before <time>", "all from before this day or time, or older than this, such as 90d", once(parseTime))
    .option("--project <name>", "with --before, only this project's", once(String))
    .requiredOption("--reason <text>", "why; it is kept with the erasure")
    .option("--dry-run", "only count")
    .option("-y, --yes", "do not ask")
    .addOption(jsonOption())
    .action(async (options) => (await ledger()).erase(options));
  audit
    .command("rotate")
    .description("Retire the signing key for a new one. What it signed stays verifiable")
    .option("--prepare", "only make the next key, for servers with data directories of their own")
    .option("-y, --yes", "do not ask")
    .action(async (options) => (await ledger()).rotate(options));
}

function parseIndex(text: string): number {
  if (!/^\d{1,15}$/.test(text.trim())) throw new InvalidArgumentError("Give an entry's index, from 0 up.");
  return Number(text);
}
