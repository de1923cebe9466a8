export const MAX_SCHEMA_BYTES = 1024 * 1024;
export const MAX_DESCRIPTION_LENGTH = 4000;

/** What a list shows of a type in the catalogue. */
export interface EventType {
  /** As it was last written. Types that differ only in letter case are one. */
  name: string;
  description: string;
  deprecated: boolean;
  enforce: boolean;
  hasSchema: boolean;
  hasExample: boolean;
  /** Names its `Content`, which never changes. Absent if it has neither a schema nor an example. */
  contentId?: string;
  /** Of everything that was saved, to tell a repeat without reading the content. */
  digest: string;
  updatedAt: number;
  rev?: string;
}

/** JSON text, as the platform wrote it. */
export interface Content {
  schema?: string;
  example?: string;
}

export type EventTypeWithContent = EventType & Content;

/** What is wrong, and where in a schema or in data. The message completes a sentence that begins with the place. */
export interface Fault {
  path: string[];
  message: string;
}
