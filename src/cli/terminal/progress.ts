import { visible } from "../../model/visible.ts";

export type Progress = {
  /** Cheap enough to call for every row. */
  update(done: number, total?: number): void;
  /** Takes the bar off the screen. */
  finish(): void;
};

const CELLS = 24;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** A bar on standard error, or a plain count while the total is unknown. Off a terminal it draws nothing. */
export function startProgress(label: string, expected?: number): Progress {
  const { stderr } = process;
  let drawnAt = Number.NEGATIVE_INFINITY;
  return {
    update(done: number, total: number | undefined = expected): void {
      if (!stderr.isTTY || performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      const line = `${visible(label)} ${total ? bar(done, total) : done.toLocaleString("en")}`;
      // A line that wraps cannot be drawn over.
      stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
    },
    finish(): void {
      if (Number.isFinite(drawnAt)) stderr.write(CLEAR_LINE);
    },
  };
}

function bar(done: number, total: number): string {
  const filled = "#".repeat(Math.floor(Math.min(done / total, 1) * CELLS));
  return `[${filled.padEnd(CELLS, "-")}] ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
}
