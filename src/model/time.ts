/** The RFC 3339 form, in UTC, of a time in milliseconds. */
export function timestamp(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

export function secondsAfter(milliseconds: number, seconds: number): string {
  return timestamp(milliseconds + seconds * 1000);
}
