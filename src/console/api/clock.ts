import { useEffect, useState } from "react";

/** The `Date` header has whole seconds and takes time to arrive, so a small difference means nothing. */
const NOISE_MS = 5_000;

let skew = 0;

/** Deadlines are the server's, so a countdown follows its clock and not this device's. */
export function setServerDate(header: string | null): void {
  const difference = Date.parse(header ?? "") - Date.now();
  skew = Math.abs(difference) > NOISE_MS ? difference : 0;
}

export function now(): number {
  return Date.now() + skew;
}

export function useNow(everyMs: number): number {
  const [time, setTime] = useState(now);
  useEffect(() => {
    const timer = setInterval(() => setTime(now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return time;
}
