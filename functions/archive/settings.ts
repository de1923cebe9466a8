/** Given to the archiver alone, as JSON in this variable, so that no other function changes when it is turned on. */
export const ARCHIVE_VARIABLE = "REKNOCK_ARCHIVE";

export const DEFAULT_ARCHIVE_PREFIX = "webhooks/";

export interface ArchiveSettings {
  bucket: string;
  /** Empty, or ends in a slash. */
  prefix: string;
  payloads: boolean;
}

// How Lambda is to call the archiver. The construct sets these, and a local run keeps to them.

/** The most that Lambda allows of each. An object costs as much as eight write units, so they should be few. */
export const BATCH_RECORDS = 10_000;
export const BATCH_SECONDS = 300;

export const ARCHIVER_TIMEOUT_SECONDS = 300;

/** A rule sends this once in each batch's time. */
export const HEARTBEAT_EVENT = { heartbeat: true } as const;
