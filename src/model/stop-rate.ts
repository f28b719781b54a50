/** As the command and the console both show it. */
export function stopRate({ calls, stops }: { calls: number; stops: number }): string {
  return calls === 0 ? "no calls" : `${((100 * stops) / calls).toFixed(1)}% of ${calls}`;
}
