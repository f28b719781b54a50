// In the bundle, this stands in for node:path. Node tidies a path by a loop over its characters, which is slow in a
// process too young to have compiled it, and a hook makes some hundreds of paths that need no tidying.
const path: typeof import("node:path") = process.getBuiltinModule("node:path");

/** What keeps a path from being absolute and tidy: an empty, `.` or `..` segment. */
const UNTIDY = /^(?!\/)|\/\.{0,2}(?:\/|$)/;

export function join(...parts: string[]): string {
  const joined = parts.join("/");
  return parts[0] === "" || UNTIDY.test(joined) ? path.join(...parts) : joined;
}

export function resolve(...parts: string[]): string {
  const joined = parts.join("/");
  return parts[0] === "" || UNTIDY.test(joined) ? path.resolve(...parts) : joined;
}

export const { basename, delimiter, dirname, extname, isAbsolute, posix, relative, sep } = path;
