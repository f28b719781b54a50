import { existsSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { Writable } from "node:stream";
import { ThroughlineError } from "../model/errors.ts";

/** The file takes its name only once it is complete and on the disk. */
export async function writeWhole<Result>(file: string, write: (output: Writable) => Promise<Result>): Promise<Result> {
  if (existsSync(file)) throw new ThroughlineError("CONFLICT", `${file} already exists. Name a new file.`);
  if (!existsSync(dirname(file))) throw new ThroughlineError("NOT_FOUND", `There is no folder ${dirname(file)}.`);
  const draft = `${file}.${process.pid}.partial`;
  const handle = await open(draft, "wx", 0o600);
  try {
    const result = await write(handle.createWriteStream({ flush: true }));
    await rename(draft, file);
    return result;
  } finally {
    await rm(draft, { force: true });
  }
}
