import { together } from "../async/together.ts";
import { BUILT_IN_KEYS, REKNOCK_FORMAT } from "../model/format/built-in.ts";
import { type Definition, type Format, versionOf } from "../model/format/format.ts";
import { CREATE_ABANDONED_MS, type Subscription } from "../model/subscription.ts";
import {
  type FormatDirectory,
  type FormatUse,
  keepDeleted,
  keepVersion,
  readDirectory,
  removeUse,
  saveDirectory,
  scanUses,
} from "../store/formats.ts";
import { revise } from "../store/revisions.ts";
import { take } from "../store/streams.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { readOwner } from "../store/tenants.ts";
import { audit } from "../telemetry/telemetry.ts";
import type { EndpointContext } from "./context.ts";
import { loadVersion } from "./formats.ts";

/** With keys of the greatest length, the directory then still takes one read unit. */
export const MAX_FORMATS = 40;

function changeDirectory(
  { table }: EndpointContext,
  change: (directory: FormatDirectory) => FormatDirectory | Promise<FormatDirectory>,
): Promise<{ before: FormatDirectory; after: FormatDirectory } | undefined> {
  return revise(
    () => readDirectory(table),
    change,
    (next) => saveDirectory(table, next),
  );
}

function withoutDefault({ defaultKey }: FormatDirectory, key: string): string | undefined {
  return defaultKey === key ? undefined : defaultKey;
}

/** The built-in ones, then the platform's in order of key. */
export async function listFormats(call: EndpointContext): Promise<{ formats: Format[]; defaultKey: string }> {
  const { versions, defaultKey = REKNOCK_FORMAT } = await readDirectory(call.table);
  const formats = await together(
    [...BUILT_IN_KEYS, ...[...versions.keys()].sort()].map(async (key) => ({
      ...(await loadVersion(call, versions.get(key) ?? key)),
      key,
    })),
  );
  return { formats, defaultKey };
}

/** A new default takes the place of the old one. */
export async function saveFormat(
  call: EndpointContext,
  key: string,
  definition: Definition,
  isDefault: boolean,
): Promise<"created" | "replaced" | "full"> {
  const version = versionOf(definition);
  await keepVersion(call.table, version, definition);
  const changed = await changeDirectory(call, (directory) => {
    const versions = new Map(directory.versions).set(key, version);
    if (versions.size > MAX_FORMATS) return directory;
    return { ...directory, versions, defaultKey: isDefault ? key : withoutDefault(directory, key) };
  });
  if (!changed?.after.versions.has(key)) return "full";
  const previous = changed.before.versions.get(key);
  audit(call, "format.saved", { format: key, version, previous, default: isDefault });
  return previous ? "replaced" : "created";
}

async function userOf(call: EndpointContext, key: string, use: FormatUse): Promise<Subscription | undefined> {
  const subscription = await readSubscription(call.table, use.tenantId, use.key);
  if (subscription?.format === key && (await readOwner(call.table, subscription))) return subscription;
  // A younger note may be of a subscription that is still being stored.
  if (use.at < call.clock.now() - CREATE_ABANDONED_MS) await removeUse(call.table, key, use);
  return undefined;
}

async function findUser(call: EndpointContext, key: string): Promise<Subscription | undefined> {
  const uses = scanUses(call.table, key);
  for (let page = await take(uses, 100); page.length > 0; page = await take(uses, 100)) {
    const user = (await together(page.map((use) => userOf(call, key, use)))).find(Boolean);
    if (user) return user;
  }
  return undefined;
}

/** Returns a subscription that has the format, if that is what stands in the way. Webhooks keep their bodies. */
export async function deleteFormat(
  call: EndpointContext,
  key: string,
): Promise<"deleted" | "missing" | Subscription> {
  const user = await findUser(call, key);
  if (user) return user;
  const changed = await changeDirectory(call, async (directory) => {
    const versions = new Map(directory.versions);
    const version = versions.get(key);
    if (version === undefined) return directory;
    await keepDeleted(call.table, key, version);
    versions.delete(key);
    return { ...directory, versions, defaultKey: withoutDefault(directory, key) };
  });
  if (!changed?.before.versions.has(key)) return "missing";
  audit(call, "format.deleted", { format: key });
  return "deleted";
}
