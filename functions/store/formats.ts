import type { Definition } from "../model/format/format.ts";
import { keys } from "./keys.ts";
import { swap } from "./revisions.ts";
import type { Table } from "./table.ts";

/** The platform's own formats. They share one small item, so there can be only one default. */
export interface FormatDirectory {
  /** The current version of each, by key. */
  versions: Map<string, string>;
  defaultKey?: string;
  rev?: string;
}

const DIRECTORY = keys.format("directory", "directory");

export async function readDirectory(table: Table): Promise<FormatDirectory> {
  const item = await table.get(DIRECTORY);
  const { versions = "[]", defaultKey, rev } = (item ?? {}) as Record<string, string | undefined>;
  return { versions: new Map(JSON.parse(versions)), defaultKey, rev };
}

export function saveDirectory(
  table: Table,
  directory: FormatDirectory,
): Promise<FormatDirectory | undefined> {
  return swap(table, directory, (next) => ({
    ...next,
    ...DIRECTORY,
    versions: JSON.stringify([...next.versions]),
  }));
}

/** A version is named by its content, so this needs no condition. It is kept for good: any webhook may name it. */
export async function keepVersion(table: Table, version: string, definition: Definition): Promise<void> {
  await table.put({ ...keys.format("versions", version), definition: JSON.stringify(definition) });
}

export async function readVersion(table: Table, version: string): Promise<Definition | undefined> {
  const item = await table.get(keys.format("versions", version));
  return item && JSON.parse(item.definition as string);
}

/** For a subscription that took a format in the very moment of its deletion. */
export async function keepDeleted(table: Table, formatKey: string, version: string): Promise<void> {
  await table.put({ ...keys.format("deleted", formatKey), version });
}

export async function readDeleted(table: Table, formatKey: string): Promise<string | undefined> {
  return (await table.get(keys.format("deleted", formatKey)))?.version as string | undefined;
}
