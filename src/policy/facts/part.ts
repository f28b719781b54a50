import { z } from "zod";

/** One thing that an operation does. The policy rules on each part, and the strictest ruling decides. */
export const partSchema = z.object({
  action: z.string(),
  /** At most one, so that "any target matches" and "every target matches" are the same question. */
  targets: z.array(z.string()),
  understood: z.boolean(),
  /** Why the part is not understood, as a clause for a message. */
  doubt: z.string().optional(),
});

export type Part = z.infer<typeof partSchema>;
