import type { Settings } from "./settings.ts";

export type Profile = NonNullable<Settings["operations"]["profile"]>;

export const NEW_STORE_PROFILE: Profile = "balanced";

/** Settings that name a profile keep it. Those that are left with none are strict. */
export function withProfile(settings: Settings, profile: Profile | undefined): Settings {
  if (profile === undefined || settings.operations.profile !== undefined) return settings;
  return { ...settings, operations: { ...settings.operations, profile } };
}
