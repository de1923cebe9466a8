/** How long each function may run. The construct sets these, and a local run keeps to them. */
export const TIMEOUT_SECONDS = { api: 29, worker: 45, ingest: 40, sweeper: 240 } as const;
