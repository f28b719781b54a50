// The half of a browser session that is not in the cookie. All tabs share it, and sign in and out together.
import { useSyncExternalStore } from "react";

const KEY = "throughline.csrf-token";

const listeners = new Set<() => void>();

let whyEnded: string | null = null;

export function csrfToken(): string | null {
  return localStorage.getItem(KEY);
}

export function startSession(token: string): void {
  whyEnded = null;
  localStorage.setItem(KEY, token);
  for (const listener of listeners) listener();
}

export function endSession(reason: string | null): void {
  whyEnded = reason;
  localStorage.removeItem(KEY);
  for (const listener of listeners) listener();
}

/** Why the server ended the last session, if it did. */
export function sessionEnding(): string | null {
  return whyEnded;
}

export function onSessionChange(listener: () => void): () => void {
  const onStorage = ({ key }: StorageEvent): void => {
    if (key === KEY || key === null) listener();
  };
  listeners.add(listener);
  addEventListener("storage", onStorage);
  return () => {
    listeners.delete(listener);
    removeEventListener("storage", onStorage);
  };
}

export function useCsrfToken(): string | null {
  return useSyncExternalStore(onSessionChange, csrfToken);
}
