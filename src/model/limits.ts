import { ThroughlineError } from "./errors.ts";

export const DEFAULT_LIMITS = {
  requestBytes: 4 * 1024 * 1024,
  jsonDepth: 64,
  jsonValues: 50_000,
  identifierLength: 512,
  pageRows: 1_000,
  queryDepth: 20,
  queryFields: 1_000,
  queryCost: 250_000,
  answerBytes: 64 * 1024 * 1024,
  pendingPerCaller: 500,
  callsPerCaller: 1_000,
  subscriptionsPerCaller: 1_000,
  partsPerCaller: 256,
  readsPerCaller: 8,
  bytesPerCaller: 8 * 1024 * 1024,
  bytesInFlight: 32 * 1024 * 1024,
  queuedCommits: 5_000,
  policyMilliseconds: 2_000,
  policyMegabytes: 128,
  policyModuleBytes: 2 * 1024 * 1024,
};

export type Limits = typeof DEFAULT_LIMITS;

export function badInput(message: string): ThroughlineError {
  return new ThroughlineError("BAD_USER_INPUT", message);
}

/** A name that is compared exactly and kept in the ledger for good. */
export function checkName(field: string, value: string, maxLength: number): string {
  if (value.trim() === "") throw badInput(`${field} is blank. Give it a value.`);
  return checkId(field, value, maxLength);
}

/** Like a name, but a blank one passes: what it fails to name is an answer, not an error. */
export function checkId(field: string, value: string, maxLength: number): string {
  if (value.length > maxLength && (value.length > 2 * maxLength || [...value].length > maxLength)) {
    throw badInput(`${field} is longer than ${maxLength} characters. Shorten it, or send a digest of it.`);
  }
  if (/\p{Cc}/u.test(value)) throw badInput(`${field} holds a control character, such as a line break. Remove it.`);
  // Names and ids are neither redacted nor erased, and an error would quote this one.
  if (/^tl_[\w-]{43}$/.test(value))
    throw badInput(`${field} is an API key's secret. Send that only as the credential.`);
  return value;
}

export function checkOptionalName(field: string, value: string | null | undefined, maxLength: number): string | null {
  return value == null ? null : checkName(field, value, maxLength);
}

const MAX_LIST_LENGTH = 1_000;

/** A set of names, sorted and without repeats. */
export function checkNames(field: string, values: string[], maxLength: number): string[] {
  if (values.length > MAX_LIST_LENGTH) throw badInput(`${field} has more than ${MAX_LIST_LENGTH} items. Send fewer.`);
  return [...new Set(values.map((value, position) => checkName(`${field}[${position}]`, value, maxLength)))].sort();
}
