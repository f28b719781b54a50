import { type ResultOf, request } from "../../client/transport.ts";
import { QUESTIONS } from "../../model/decision.ts";
import type { Json } from "../../model/json.ts";
import { badInput, DEFAULT_LIMITS } from "../../model/limits.ts";
import { compileProject } from "../../policy/authoring/build.ts";
import { parseData, readTextFile } from "../../policy/data-file.ts";
import { readInput } from "../../policy/example.ts";
import type { AuthorizeInput } from "../../policy/input.ts";
import { evaluate } from "../../policy/runtime/evaluate.ts";
import type { Evaluation } from "../../policy/runtime/guarantees.ts";
import { loadPolicy, shortRevision } from "../../policy/runtime/policy.ts";
import { connect } from "../connect.ts";
import { type Detail, details, shorten, table } from "../terminal/layout.ts";
import { type JsonOptions, print, printJson, safeJson, say } from "../terminal/print.ts";
import { outcomeText } from "../terminal/words.ts";
import { EVALUATE, SLOW } from "./documents.ts";
import { namesRevision, readAndWarn, withProblems } from "./project.ts";

type Options = JsonOptions & { command?: string; input?: string; decision?: string };

type Result = Evaluation & Pick<ResultOf<typeof EVALUATE>["evaluatePolicy"], "revision" | "decision" | "partial">;

export async function evaluateOne(name: string, options: Options): Promise<void> {
  const result = await resultOf(name, inputFrom(options), options.decision?.trim());
  if (options.json) printJson(result);
  else describe(result);
}

function inputFrom({ command, input: path, decision }: Options): AuthorizeInput | undefined {
  if (command !== undefined) return readInput({ command }, "--command");
  if (decision !== undefined) return undefined;
  if (path === undefined) throw badInput("Say what to try: --command, --input or --decision.");
  const text = readTextFile(path);
  return readInput(parseData(text, path), path, text);
}

/** A project and an input need no server. */
async function resultOf(
  name: string,
  input: AuthorizeInput | undefined,
  decision: string | undefined,
): Promise<Result> {
  const ask = async (variables: object): Promise<Result> =>
    (await request(connect(), EVALUATE, { ...variables, decision, input: input as Json }, SLOW))
      .evaluatePolicy as Result;
  if (namesRevision(name)) return ask({ revision: name });
  const project = readAndWarn(name);
  const { bundle, rules } = await withProblems(compileProject(project, { test: false }));
  if (!input) return ask({ draft: { settings: project.settingsText, rules } });
  const policy = loadPolicy(bundle, DEFAULT_LIMITS);
  const evaluation = await evaluate(policy, input).finally(() => policy.stop());
  return { revision: policy.revision, ...evaluation, decision: null, partial: false };
}

function describe({ revision, input, verdict, decision, partial }: Result): void {
  const { outcome, reasons, rulings, continuity, step } = verdict;
  say(outcomeText(outcome), ` under ${shortRevision(revision)}`);
  if (decision) {
    const by = ` under ${shortRevision(decision.policyRevision)}, with shell reader ${decision.readerVersion}.`;
    say("It was ", outcomeText(decision.outcome), by);
  }
  if (decision?.operation.redacted) say("A secret was removed from the stored input, and the real answer saw it.");
  if (partial) say("Not every earlier call that it counts or marks could be tried. A backtest goes further back.");
  const rows: Detail[] = [
    ...reasons.map(({ code, message }): Detail => [code, message]),
    ["continuity", QUESTIONS.map((question) => `${question} ${continuity[question].status}`).join(", ")],
    [
      "terms",
      step.kind === "request"
        ? Object.entries(step.terms)
            .sort()
            .map(([term, value]) => `${term} ${safeJson(value, 0)}`)
            .join(", ")
        : null,
    ],
    ["carries", Object.keys(input.marks ?? {}).join(", ") || null],
    [outcome === "ALLOW" ? "sets" : "would set", verdict.marks?.join(", ") ?? null],
    ["counts", Object.entries(input.history ?? {}).map(([counter, counts]) => `${counter} ${safeJson(counts, 0)}`)],
  ];
  print(["", ...details(rows)]);
  const fired = rulings
    .toSorted((a, b) => a.part - b.part || a.rule.localeCompare(b.rule))
    .map(({ part, effect, rule, message }) => {
      const { action = "", targets = [] } = input.parts[part] ?? {};
      return [shorten([action, ...targets].join(" "), 60), effect, rule, message];
    });
  if (fired.length > 0) print(["", ...table(["PART", "EFFECT", "RULE", "MESSAGE"], fired)]);
}
