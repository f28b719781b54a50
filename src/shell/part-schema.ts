// Apart from part.ts, so that a hook reads commands without loading zod.
import { z } from "zod";

export const fileSchema = z.object({
  /** The path from the workspace, "." for the workspace itself. Absent when the path lies outside. */
  relative: z.string().optional(),
  /** The path written from `~`, when it lies in anybody's home directory. */
  home: z.string().optional(),
  /** For a path with wildcards: a pattern at least as wide, in which a segment is `**` or has at most one `*`. */
  glob: z.string().optional(),
  /** Everything below the path is affected too. */
  tree: z.boolean().optional(),
  /** Names and attributes are involved, but no file's content. */
  namesOnly: z.boolean().optional(),
  /** For a deletion in bulk: git tracks files there, whatever its name suggests. */
  tracked: z.boolean().optional(),
});

/** One thing that an operation does. The policy rules on each part, and the strictest ruling decides. */
export const partSchema = z.object({
  action: z.string(),
  /** At most one, so that "any target matches" and "every target matches" are the same question. */
  targets: z.array(z.string()),
  understood: z.boolean(),
  /** Why the part is not understood, as a clause for a message. */
  doubt: z.string().optional(),
  /** Whatever the doubt hides, it is no consequence. */
  harmless: z.boolean().optional(),
  /** The operation is past a limit, so its remaining parts were never seen. */
  overflow: z.boolean().optional(),
  /** Present when the target is a resolved path. */
  file: fileSchema.optional(),
  /** The program and up to two words that follow it, without options: ["git", "stash", "drop"]. */
  command: z.array(z.string()).optional(),
  /** A `local` run acts only on the files that it names, or only asks. An `outward` one is a consequence in itself. */
  nature: z.enum(["local", "outward"]).optional(),
  /** The directory that a command works on, when that is not in the workspace. */
  outside: z.string().optional(),
  /**
   * Each directory that it could work in: from the workspace, in full outside it, or null if that cannot be told.
   * Absent for a part on a file, and for one that works in the workspace itself.
   */
  directories: z.array(z.string().nullable()).optional(),
  /** For one of the project's own scripts or tasks: the lower-case words of its name, and of its path and arguments. */
  script: z
    .object({
      name: z.array(z.string()),
      arguments: z.array(z.string()),
      /** Takes the place of `name`, which is then empty, for a runner that only the balanced profile knows. */
      task: z.array(z.string()).optional(),
      /** Of `arguments`, those that may tell it what to do: its directories, options and plain words. */
      options: z.array(z.string()).optional(),
    })
    .optional(),
  /** The name of the shell variable that is assigned or expanded. */
  variable: z.string().optional(),
  /** The script, or the task's step as `PATH#NAME`, in which it was found. */
  within: z.string().optional(),
  /** The commands inside the scripts that it runs. Only the consequences among them are parts. */
  steps: z
    .array(z.object({ action: z.string(), targets: z.array(z.string()), command: z.array(z.string()) }))
    .optional(),
});
