import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Made-up logins, in the files where each host keeps its own. */
export type Login = { user: string; organization: string };

export const ALICE = { user: "user-alice", organization: "org-shop" };
export const BOB = { user: "user-bob", organization: "org-shop" };

function write(directory: string, name: string, value: unknown) {
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, name), JSON.stringify(value), { mode: 0o600 });
}

export function logInToClaude(home: string, { user, organization }: Login, settingsDirectory?: string) {
  write(settingsDirectory ?? home, ".claude.json", {
    hasCompletedOnboarding: true,
    oauthAccount: {
      accountUuid: user,
      organizationUuid: organization,
      emailAddress: `${user}@example.com`,
      // With a profile that is incomplete or old, Claude Code calls its vendor for a new one.
      billingType: "stripe_subscription",
      accountCreatedAt: "2025-01-01T00:00:00Z",
      subscriptionCreatedAt: "2025-01-01T00:00:00Z",
      ccOnboardingFlags: {},
      profileFetchedAt: Date.now(),
    },
  });
  write(settingsDirectory ?? join(home, ".claude"), ".credentials.json", {
    claudeAiOauth: {
      accessToken: `made-up-access-token-${user}`,
      refreshToken: `made-up-refresh-token-${user}`,
      expiresAt: Date.now() + 365 * 86_400_000,
      scopes: ["user:inference", "user:profile"],
      subscriptionType: "max",
    },
  });
}

export function logInToCodex(home: string, { user, organization }: Login, settingsDirectory = join(home, ".codex")) {
  const claims = {
    email: `${user}@example.com`,
    exp: Math.floor(Date.now() / 1000) + 365 * 86_400,
    "https://api.openai.com/auth": {
      chatgpt_user_id: user,
      chatgpt_account_id: organization,
      chatgpt_plan_type: "pro",
    },
  };
  const parts = [JSON.stringify({ alg: "none" }), JSON.stringify(claims), "made-up-signature"];
  const token = parts.map((part) => Buffer.from(part).toString("base64url")).join(".");
  write(settingsDirectory, "auth.json", {
    auth_mode: "chatgpt",
    OPENAI_API_KEY: null,
    tokens: { id_token: token, access_token: token, refresh_token: "made-up-refresh-token", account_id: organization },
    last_refresh: new Date().toISOString(),
  });
}
