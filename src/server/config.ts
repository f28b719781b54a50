import { dirname, resolve } from "node:path";
import { z } from "zod";
import { issuerSchema } from "../identity/issuer-settings.ts";
import { SetupError } from "../model/errors.ts";
import { DEFAULT_LIMITS, type Limits } from "../model/limits.ts";
import { checkData, parseData, readTextFile } from "../policy/data-file.ts";
import { parseSettings, resolveSettings, type Settings } from "../policy/settings.ts";
import { slackSchema } from "../slack/settings.ts";
import { defaultDataDir } from "../store/data-dir.ts";
import { webhookSchema } from "../webhooks/settings.ts";

const positive = z.int().min(1);
const limitShape = Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, positive.optional()]));

/** The file that THROUGHLINE_CONFIG names. */
const fileSchema = z.strictObject({
  publicUrl: z.url({ protocol: /^https?$/ }).optional(),
  policySettings: z.union([z.string().min(1), z.record(z.string(), z.unknown())]).optional(),
  issuers: z.array(issuerSchema).nullish(),
  secondPersonActivates: z.boolean().default(false),
  webhooks: z.array(webhookSchema).nullish(),
  slack: slackSchema.optional(),
  receiptSeconds: positive.max(86_400).default(300),
  signInSeconds: positive.max(30 * 86_400).default(8 * 3_600),
  enrolmentSeconds: positive
    .min(60)
    .max(90 * 86_400)
    .default(86_400),
  rememberPeopleSeconds: positive.max(90 * 86_400).default(7 * 86_400),
  limits: z.strictObject({ ...limitShape, identifierLength: positive.max(512).optional() }).nullish(),
});

const environmentSchema = z.object({
  HOST: z.string().default("127.0.0.1"),
  PORT: z
    .string()
    .refine((port) => /^\d{1,5}$/.test(port) && Number(port) <= 65_535, "must be a number from 0 to 65535")
    .default("4000"),
  DATABASE_URL: z.string().optional(),
  THROUGHLINE_CONFIG: z.string().optional(),
  THROUGHLINE_DATA_DIR: z.string().optional(),
  THROUGHLINE_HEAD_DIR: z.string().optional(),
  THROUGHLINE_ENGINE: z.enum(["postgres", "pglite"]).optional(),
  THROUGHLINE_LOG: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
});

type Environment = z.infer<typeof environmentSchema>;

export type Config = Omit<z.infer<typeof fileSchema>, "policySettings" | "limits"> & {
  host: string;
  port: number;
  databaseUrl: string | undefined;
  dataDir: string;
  /** Where the last signed head is kept, if not in the data directory. */
  headDir: string | undefined;
  engine: Environment["THROUGHLINE_ENGINE"];
  logLevel: Environment["THROUGHLINE_LOG"];
  settings: Settings;
  limits: Limits;
  /** The files that were read, which agents must not change. */
  files: string[];
  /** Holds the secrets that the file names by their variables. */
  env: NodeJS.ProcessEnv;
};

/** A variable that is empty counts as unset, as it does in a Compose file. */
export function readConfig(env: NodeJS.ProcessEnv): Config {
  const set = Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const environment = checkData(environmentSchema, Object.fromEntries(set), "The environment");
  const path = environment.THROUGHLINE_CONFIG && resolve(environment.THROUGHLINE_CONFIG);
  const text = path ? readTextFile(path) : "";
  const { policySettings, limits, ...file } = checkData(fileSchema, parseData(text, path ?? ""), path ?? "", text);
  if (file.publicUrl && new URL(file.publicUrl).href !== `${new URL(file.publicUrl).origin}/`) {
    throw new SetupError(`${path}: publicUrl must be an origin alone, such as https://gate.example.com.`);
  }
  const settingsPath = typeof policySettings === "string" ? resolve(dirname(path ?? ""), policySettings) : undefined;
  return {
    ...file,
    env,
    host: environment.HOST,
    port: Number(environment.PORT),
    databaseUrl: environment.DATABASE_URL,
    dataDir: environment.THROUGHLINE_DATA_DIR ?? defaultDataDir(),
    headDir: environment.THROUGHLINE_HEAD_DIR && resolve(environment.THROUGHLINE_HEAD_DIR),
    engine: environment.THROUGHLINE_ENGINE,
    logLevel: environment.THROUGHLINE_LOG,
    settings: settingsPath
      ? parseSettings(readTextFile(settingsPath), settingsPath)
      : resolveSettings(policySettings, path && `${path}, under policySettings`),
    limits: { ...DEFAULT_LIMITS, ...limits },
    files: [path, settingsPath].filter((each): each is string => Boolean(each)),
  };
}
