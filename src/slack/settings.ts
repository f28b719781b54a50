import { z } from "zod";
import { SetupError } from "../model/errors.ts";
import { secureUrlSchema } from "../model/secure-url.ts";

const name = z.string().min(1).max(512);
const seconds = z
  .int()
  .min(1)
  .max(30 * 86_400);

const recipients = z
  .array(
    z
      .string({ error: "must be a channel's ID or an email address. In YAML, # starts a comment" })
      .regex(
        /^([CG][A-Z0-9]{6,}|[^\s@]+@[^\s@]+)$/,
        "must be an email address, or a channel's ID, such as C0123456789, from the foot of its About tab",
      ),
  )
  .max(20);

const routeSchema = z.strictObject({
  projects: z.array(name).min(1).optional(),
  groups: z.array(name).min(1).optional(),
  to: recipients,
  escalateTo: recipients.default([]),
});

export const slackSchema = z.strictObject({
  botTokenEnv: name.default("SLACK_BOT_TOKEN"),
  appTokenEnv: name.default("SLACK_APP_TOKEN"),
  apiUrl: secureUrlSchema.default("https://slack.com/api/"),
  routes: z.array(routeSchema).default([]),
  remindAfterSeconds: seconds.nullable().default(600),
  escalateAfterSeconds: seconds.default(1_800),
});

export type SlackSettings = z.infer<typeof slackSchema>;

export type SlackSetup = SlackSettings & { botToken: string; appToken: string };

export function withTokens(settings: SlackSettings, env: NodeJS.ProcessEnv): SlackSetup {
  const token = (field: "botTokenEnv" | "appTokenEnv", kind: string, form: RegExp): string => {
    const value = env[settings[field]]?.trim() ?? "";
    if (form.test(value)) return value;
    throw new SetupError(`Set ${settings[field]} to the Slack app's ${kind}. See docs/slack.md.`);
  };
  return {
    ...settings,
    botToken: token("botTokenEnv", "bot token, which starts with xoxb-", /^xoxb-[\w-]+$/),
    appToken: token("appTokenEnv", "app-level token, which starts with xapp-", /^xapp-[\w-]+$/),
  };
}
