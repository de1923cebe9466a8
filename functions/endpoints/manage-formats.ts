import { together } from "../async/together.ts";
import { BUILT_IN_KEYS, REKNOCK_FORMAT } from "../model/format/built-in.ts";
import { type Definition, type Format, versionOf } from "../model/format/format.ts";
import type { Subscription } from "../model/subscription.ts";
import {
  type FormatDirectory,
  keepDeleted,
  keepVersion,
  readDirectory,
  saveDirectory,
} from "../store/formats.ts";
import { revise } from "../store/revisions.ts";
import { audit } from "../telemetry/telemetry.ts";
import type { EndpointContext } from "./context.ts";
import { findFormat, loadVersion } from "./formats.ts";
import { findUser } from "./uses.ts";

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

/** An Ed25519 subscription shares no secret with its receiver, so there would be nothing to key a signature with. */
async function findUnsignable(call: EndpointContext, key: string): Promise<Subscription | undefined> {
  const current = await findFormat(call, key);
  if (!current || current.signature) return undefined;
  return findUser(call, { kind: "format", key }, ({ publicKey }) => publicKey !== undefined);
}

/** A new default takes the place of the old one. Returns a subscription that could not have it, if there is one. */
export async function saveFormat(
  call: EndpointContext,
  key: string,
  definition: Definition,
  isDefault: boolean,
): Promise<"created" | "replaced" | "full" | Subscription> {
  const unsignable = definition.signature && (await findUnsignable(call, key));
  if (unsignable) return unsignable;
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

/** Returns a subscription that has the format, if that is what stands in the way. Webhooks keep their bodies. */
export async function deleteFormat(
  call: EndpointContext,
  key: string,
): Promise<"deleted" | "missing" | Subscription> {
  const user = await findUser(call, { kind: "format", key });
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
