import { z } from "zod";
import { PERMISSIONS } from "../model/principal.ts";
import { secureUrlSchema } from "../model/secure-url.ts";

const name = z.string().min(1).max(512);
const oneOrMany = <Item extends z.ZodType>(item: Item): z.ZodUnion<[Item, z.ZodArray<Item>]> =>
  z.union([item, z.array(item).min(1)]);

/** A list as it is written, or the values of one of the token's claims. */
const names = z.union([z.array(name), z.strictObject({ claim: name })]);

const callerRuleSchema = z.strictObject({
  when: z.record(name, oneOrMany(z.union([z.string(), z.number(), z.boolean()]))),
  permissions: z
    .array(z.enum(PERMISSIONS))
    .min(1)
    .refine(
      (list) => !list.includes("ACT") || new Set(list).size === 1,
      "a caller that may ACT has no other permission",
    ),
  groups: names.optional(),
  projects: names.optional(),
  agents: names.optional(),
  roles: names.optional(),
  attests: z.array(name).optional(),
  enrol: z.boolean().optional(),
});

export const issuerSchema = z
  .strictObject({
    issuer: secureUrlSchema.max(1_024).refine((url) => !/[?#]/.test(url), "an issuer has no query or fragment"),
    audience: oneOrMany(name),
    jwksUri: secureUrlSchema.optional(),
    jwks: z.looseObject({ keys: z.array(z.looseObject({ kty: z.string() })).min(1) }).optional(),
    keyCacheSeconds: z.int().min(1).max(86_400).default(600),
    provider: name.optional(),
    organizationClaim: name.optional(),
    personClaim: name.optional(),
    callers: z.array(callerRuleSchema).min(1).optional(),
    signIn: z
      .strictObject({
        clientId: name,
        clientSecretEnv: name.optional(),
        scope: name.default("openid"),
        enrolParameters: z.record(name, name).optional(),
        label: name.optional(),
        tokenEndpoint: secureUrlSchema.optional(),
      })
      .optional(),
  })
  .refine(({ provider, callers }) => provider || callers, "give it a provider, or callers, or both")
  .refine(
    ({ personClaim, callers }) => !personClaim || callers,
    "personClaim names callers' persons, so it needs callers",
  )
  .refine(
    ({ callers, signIn, personClaim }) => !callers?.some(({ enrol }) => enrol) || (signIn && personClaim),
    "a rule with enrol needs signIn and personClaim",
  )
  .refine(({ jwks, jwksUri }) => !(jwks && jwksUri), "give jwks or jwksUri, not both")
  .refine(({ signIn, callers }) => !signIn || callers, "signIn needs callers, to say what those who sign in may do");

export type IssuerSettings = z.infer<typeof issuerSchema>;

export type CallerRule = z.infer<typeof callerRuleSchema>;
