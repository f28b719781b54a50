import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { pipeline, type Readable, type Transform } from "node:stream";
import zlib from "node:zlib";
import type { Host, PastCall } from "../../integrations/hosts/host.ts";
import { HOSTS } from "../../integrations/hosts/lookup.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import { isJsonObject } from "../../model/json.ts";

export type Transcript = { path: string; bytes: number };

export type Found = PastCall & { host: Host };

/** What could not be read. The rest is judged all the same. */
export type Skipped = { lines: number; calls: number; files: { path: string; problem: string }[] };

const TRANSCRIPT = /\.jsonl(\.zst)?$/;

/** As much as a hook takes. */
const MAX_LINE_LENGTH = 64 * 2 ** 20;

export function usualPlaces(env: NodeJS.ProcessEnv): string[] {
  return HOSTS.flatMap(({ transcripts }) => transcripts?.directories(env) ?? []);
}

/** A file that is named is taken whatever it is called. In order, so that a conversation comes before its sub-agents. */
export function findTranscripts(paths: string[], skipped: Skipped): Transcript[] {
  const found = new Map<string, number>();
  const visit = (path: string): void => {
    try {
      const stat = statSync(path);
      if (!stat.isDirectory()) return void found.set(path, stat.size);
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        if (entry.isDirectory() || TRANSCRIPT.test(entry.name)) visit(join(path, entry.name));
      }
    } catch (error) {
      skipped.files.push({ path, problem: messageOf(error) });
    }
  };
  for (const path of paths) {
    if (!existsSync(path)) throw new ThroughlineError("NOT_FOUND", `There is no file or folder ${path}.`);
    visit(resolve(path));
  }
  return [...found].map(([path, bytes]) => ({ path, bytes })).sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Each call once, though a resume or a fork copies it into another file. `advance` hears of the bytes that are read. */
export async function* callsIn(
  files: Transcript[],
  skipped: Skipped,
  advance: (bytes: number) => void,
): AsyncGenerator<Found> {
  const seen = new Set<string>();
  const starts = new Map<string | undefined, string>();
  for (const { path } of files) {
    try {
      for await (const found of callsInFile(path, skipped, advance)) {
        const { call, conversation } = found;
        if (call.id !== undefined && seen.has(call.id)) continue;
        if (call.id !== undefined) seen.add(call.id);
        // A sub-agent works in its parent's workspace, wherever it was started.
        if (found.subagent === undefined && conversation !== undefined) starts.set(conversation, found.start);
        const start = starts.get(conversation) ?? found.start;
        if (isAbsolute(start) && isAbsolute(call.cwd)) yield { ...found, start };
        else skipped.calls++;
      }
    } catch (error) {
      skipped.files.push({ path, problem: messageOf(error) });
    }
  }
}

/** No host's lines mean anything to another's reader, so a file need not say whose it is. */
async function* callsInFile(path: string, skipped: Skipped, advance: (bytes: number) => void): AsyncGenerator<Found> {
  const readers = HOSTS.flatMap((host) => (host.transcripts ? [{ host, read: host.transcripts.reader(path) }] : []));
  const [exported] = HOSTS.flatMap(({ transcripts }) => transcripts?.linesIn?.(path, process.env) ?? []);
  for await (const lines of linesOf(exported ?? open(path, advance))) {
    yield* lines.flatMap((text) => {
      if (text.trim() === "") return [];
      try {
        const line: unknown = JSON.parse(text);
        if (isJsonObject(line))
          return readers.flatMap(({ host, read }) => read(line).map((past) => ({ ...past, host })));
      } catch {
        // A host that was killed leaves half a line.
      }
      skipped.lines++;
      return [];
    });
  }
}

function open(path: string, advance: (bytes: number) => void): Readable {
  const { createZstdDecompress } = zlib as { createZstdDecompress?(): Transform };
  const isPacked = path.endsWith(".zst");
  if (isPacked && !createZstdDecompress) throw new Error("reading a compressed transcript takes Node 22.15 or later");
  const file = createReadStream(path, { highWaterMark: 2 ** 18 }).pause();
  file.on("data", (chunk) => advance(chunk.length));
  return isPacked && createZstdDecompress ? pipeline(file, createZstdDecompress(), () => {}) : file;
}

/** Not readline, which also ends a line at U+2028, and holds one of any length. */
async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of stream) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    // One that is too long is left cut off.
    lines[0] = rest.length > MAX_LINE_LENGTH ? rest : rest + lines[0];
    rest = lines.pop() ?? "";
    yield lines;
  }
  yield [rest];
}
