// Secretlint's recommended rules, which follow the providers' formats as they change. They are shown single words of
// bounded length, so that none can take long, hide more than a word, or be switched off by a comment in the text.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Span } from "./span.ts";

type Source = { content: string; ext: string; filePath: string };
type Context = { sharedOptions: object; createTranslator(): () => string; report(found: { range: number[] }): void };
/** The little of a rule's interface that a scanner of text uses. */
type Rule = {
  meta: { id: string; type: string };
  create(context: Context, options: object): { file?(source: Source): void };
};

/** A provider's token has a prefix, and then a long run with a digit or a capital in it. */
const CANDIDATE = /(?<![\w.-])[A-Za-z][A-Za-z\d]{1,11}[_.-][\w.-]{20,2048}/g;
const RANDOM_RUN = /(?<![A-Za-z\d])(?=[a-z]{0,64}[A-Z\d])[A-Za-z\d]{20}/;
/** AWS's rule takes the ids of users and roles for secrets, and an approver needs to see those. */
const LEFT_OUT = /-aws$/;

let report: (kind: string, range: number[]) => void = () => {};

const scanners = (rules as unknown as Rule[])
  .filter(({ meta }) => meta.type === "scanner" && !LEFT_OUT.test(meta.id))
  .map((rule) => {
    const kind = `${rule.meta.id.replace(/.*secretlint-rule-/, "")}-token`;
    return rule.create(
      { sharedOptions: {}, createTranslator: () => () => "", report: ({ range }) => report(kind, range) },
      {},
    );
  });

export function findByRuleSet(text: string, spans: Span[]): void {
  for (const { 0: content, index } of text.matchAll(CANDIDATE)) {
    if (!RANDOM_RUN.test(content)) continue;
    report = (kind, [start = 0, end = 0]) => {
      spans.push({ start: index + start, end: index + Math.min(end, content.length), kind, certain: true });
    };
    for (const scanner of scanners) scanner.file?.({ content, ext: "", filePath: "" });
  }
}
