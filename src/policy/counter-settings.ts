import { z } from "zod";
import { pointerSchema, selectorShape } from "./selector.ts";
import { secondsSchema } from "./verdict.ts";

const LIMITS = ["maxPerTask", "maxPerPrincipal", "maxPerProject", "maxPerValue"] as const;

const limit = z.number().min(0).optional();

/** One of `counters` in the settings. With `sum` it is a budget, whose limits bound a total and not a count. */
export const counterSchema = z
  .strictObject({
    ...selectorShape,
    windowSeconds: secondsSchema,
    sum: pointerSchema.optional(),
    per: pointerSchema.optional(),
    maxPerTask: limit,
    maxPerPrincipal: limit,
    maxPerProject: limit,
    maxPerValue: limit,
    onLimit: z.enum(["deny", "ask"]).optional(),
  })
  .superRefine((counter, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
    for (const key of LIMITS) {
      if (counter.sum === undefined && !Number.isInteger(counter[key] ?? 1))
        refuse(key, "a number of calls is whole. To bound an amount, give `sum`");
    }
    if (counter.maxPerValue !== undefined && counter.per === undefined)
      refuse("maxPerValue", "say which value with `per`, such as /params/customer");
  });
