/** The jobs of a wave ask for the same time again and again. */
let latest = { milliseconds: Number.NaN, text: "" };

/** The RFC 3339 form, in UTC, of a time in milliseconds. */
export function timestamp(milliseconds: number): string {
  if (milliseconds !== latest.milliseconds) latest = { milliseconds, text: new Date(milliseconds).toISOString() };
  return latest.text;
}

export function secondsAfter(milliseconds: number, seconds: number): string {
  return timestamp(milliseconds + seconds * 1000);
}
