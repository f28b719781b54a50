import { z } from "zod";

const patterns = z.array(z.string().min(1)).min(1);

/** Picks parts and sessions. A field that is left out matches anything; every field that is given must match. */
export const selectorShape = {
  actions: patterns.optional(),
  targets: patterns.optional(),
  projects: patterns.optional(),
  agents: patterns.optional(),
  roles: patterns.optional(),
};

const ruleSchema = z.strictObject({
  ...selectorShape,
  effect: z.enum(["allow", "ask", "deny"]),
  message: z.string().min(1).optional(),
});

/** `operations` in the settings, after a team's file has been laid over the built-in one. */
export const operationSettingsSchema = z.strictObject({
  rules: z.record(z.string().min(1), ruleSchema),
});

export type OperationSettings = z.infer<typeof operationSettingsSchema>;
