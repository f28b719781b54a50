const MAX_LINE_LENGTH = 256 * 1024 * 1024;

/** The input is no text that could be evidence. */
export class UnreadableError extends Error {
  override readonly name: string = "UnreadableError";
}

/** The lines of UTF-8 text that are not blank, trimmed. Unlike node:readline, it reads no further ahead than one chunk. */
export async function* readLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (chunk?: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new UnreadableError(
        "The file is not whole UTF-8 text. It is cut off, compressed, or saved in another encoding",
      );
    }
  };
  let open = "";
  for await (const chunk of chunks) {
    const pieces = decode(chunk).split(/[\r\n]/);
    pieces[0] = open + pieces[0];
    open = pieces.pop() as string;
    if (open.length > MAX_LINE_LENGTH) throw new UnreadableError("A line is far longer than any that an export holds");
    yield* pieces.map((piece) => piece.trim()).filter(Boolean);
  }
  const rest = (open + decode()).trim();
  if (rest) yield rest;
}
