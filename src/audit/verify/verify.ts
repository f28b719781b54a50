// Checks an evidence file or a live stream in one pass. It trusts the verifier key that it is given, and nothing else.
import { createHash } from "node:crypto";
import { EVIDENCE_FORMAT, LIVE_FORMAT, type Line, type LineOf, lineSchema } from "../lines.ts";
import { LogCheck, type Report, type VerifyOptions } from "./log.ts";
import { Problems } from "./problems.ts";
import { UnreadableError } from "./read-lines.ts";

export type Verdict = Partial<Report> & { intact: boolean; problemCount: number; problems: Problems["first"] };

export async function verify(texts: AsyncIterable<string>, options: VerifyOptions): Promise<Verdict> {
  const problems = new Problems();
  const digest = createHash("sha256");
  let [number, ended] = [0, false];
  let log: LogCheck | null = null;
  try {
    for await (const text of texts) {
      number += 1;
      const line = parseLine(text);
      if (log === null) {
        log = begin(line, problems, options);
        if (log === null) break;
      } else if (ended) {
        problems.add(null, `Line ${number} has been added after the end.`);
        break;
      } else if (line === null || line.kind === "header")
        problems.add(null, `Line ${number} is damaged, or has been added.`);
      else if (line.kind === "end") {
        ended = true;
        await log.finish(line, digest.copy().digest("base64"));
      } else await log.check(line, number);
      if (!options.live) digest.update(text).update("\n");
    }
    if (number === 0) problems.add(null, "The file is empty.");
    else if (log && !ended) log.cutOff(number);
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
    problems.add(null, `${error.message} (after line ${number}).`);
  } finally {
    log?.close();
  }
  return {
    intact: ended && problems.count === 0,
    problemCount: problems.count,
    problems: problems.first,
    ...log?.report(),
  };
}

function parseLine(text: string): Line | null {
  try {
    return lineSchema.safeParse(JSON.parse(text)).data ?? null;
  } catch {
    return null;
  }
}

function begin(line: Line | null, problems: Problems, options: VerifyOptions): LogCheck | null {
  const header: LineOf<"header"> | null = line?.kind === "header" ? line : null;
  if (header?.format === (options.live ? LIVE_FORMAT : EVIDENCE_FORMAT))
    return LogCheck.begin(header, problems, options);
  if (header)
    problems.add(null, `The format is ${header.format}, which this version of Throughline does not check here.`);
  else
    problems.add(
      null,
      "The first line is not the header of an evidence file. A CSV or OCSF export cannot be verified.",
    );
  return null;
}
