// What calls in one wave could conflict on. Whatever else they read is changed only by jobs that run alone, such as a
// rejection, a revocation or a standing grant, or by entries that are added after the wave, such as an invocation.
import { type Counted, measuresOf, talliesOf } from "../../ledger/tallies.ts";
import type { Owner } from "../../model/session.ts";
import type { Counting } from "../../policy/verdict.ts";

export const CLAIMS = {
  /** A task's requests, with their votes and spends. */
  task: ({ project, task }: Pick<Owner, "project" | "task">): string => `task ${project}\n${task}`,
  inbox: (caller: string): string => `inbox ${caller}`,
  /** Only those who add a kind claim this. A call that misses one that is being added is asked about, as just before. */
  remembered: (project: string): string => `remembered ${project}`,
  tallies: (counted: Counted, { counters, measures }: Counting): string[] =>
    talliesOf(counted, Object.keys(counters), measuresOf(measures)).flatMap(({ keys }) => Object.values(keys)),
};
