import { createReadStream, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";

const FIRST_BYTES = 64 * 1024;
const MAX_BYTES = 256 * 1024 * 1024;

/** A file's last line, with its line end if it has one. Empty for a file that is empty or missing, and for a pipe. */
export async function lastLineOf(file: string): Promise<string> {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile()) return "";
  for (let bytes = FIRST_BYTES; ; bytes *= 4) {
    const tail = await buffer(createReadStream(file, { start: Math.max(found.size - bytes, 0) }));
    const start = tail.subarray(0, -1).lastIndexOf("\n") + 1;
    if (start > 0 || bytes >= Math.min(found.size, MAX_BYTES)) return tail.toString("utf8", start);
  }
}
