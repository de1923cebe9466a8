/** An ordinary account's quota of Lambda invocations at once. */
export const DEFAULT_TOTAL_CONCURRENCY = 1000;

/** The most that Lambda accepts for an event source. */
export const MAX_QUEUE_CONCURRENCY = 1000;

/** How many invocations each queue may have at once. The rest of `total` is left to the API and the sweeper. */
export function concurrencyCaps(
  total = DEFAULT_TOTAL_CONCURRENCY,
): Record<"timers" | "bulk" | "ingest", number> {
  const share = (percent: number): number =>
    Math.min(MAX_QUEUE_CONCURRENCY, Math.floor((total * percent) / 100));
  return { timers: share(30), bulk: share(20), ingest: share(20) };
}
