/** `index` is that of the entry concerned, where one can be named. */
export type Problem = { index: number | null; message: string };

const MAX_KEPT = 50;

/** Counts every problem, and keeps the first few. */
export class Problems {
  readonly first: Problem[] = [];
  count = 0;

  add(index: number | null, message: string): void {
    if (++this.count <= MAX_KEPT) this.first.push({ index, message });
  }
}
