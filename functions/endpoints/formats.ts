import QuickLRU from "quick-lru";
import { perInvocation } from "../async/per-invocation.ts";
import { perProcess } from "../async/per-process.ts";
import type { StoredEvent } from "../model/event.ts";
import { builtInFormat, REKNOCK_FORMAT } from "../model/format/built-in.ts";
import { compile, type Format, type FormatVersion } from "../model/format/format.ts";
import type { Subscription, SubscriptionRef } from "../model/subscription.ts";
import type { BodyPin } from "../model/webhook.ts";
import { type FormatDirectory, readDeleted, readDirectory, readVersion } from "../store/formats.ts";
import type { EndpointContext } from "./context.ts";
import { noteUse } from "./uses.ts";

// Which version is current is read by every invocation that needs it, so a change applies at once. The versions
// themselves never change, and are kept by the process. A built-in format needs no read at all.

type Context = Pick<EndpointContext, "config" | "table">;

const knownVersions = perProcess(() => new QuickLRU<string, FormatVersion>({ maxSize: 200 }));
/** The subscriptions that had one of the platform's formats when they were last seen. */
const formatted = perProcess(() => new QuickLRU<string, true>({ maxSize: 20_000 }));

export async function loadVersion(call: Context, version: string): Promise<FormatVersion> {
  const known = builtInFormat(version) ?? knownVersions(call).get(version);
  if (known) return known;
  const definition = await readVersion(call.table, version);
  if (!definition) throw new Error(`Version ${version} of a format is missing`);
  const compiled = compile(version, definition);
  knownVersions(call).set(version, compiled);
  return compiled;
}

const directories = perInvocation<Promise<FormatDirectory>>();

function directoryOf(call: Context): Promise<FormatDirectory> {
  return directories(call, "", () => readDirectory(call.table));
}

export async function findFormat(call: Context, key: string): Promise<Format | undefined> {
  const version = builtInFormat(key)?.version ?? (await directoryOf(call)).versions.get(key);
  return version === undefined ? undefined : { ...(await loadVersion(call, version)), key };
}

/** For a new subscription that names none. */
export async function defaultFormat(call: Context): Promise<Format> {
  const { defaultKey = REKNOCK_FORMAT } = await directoryOf(call);
  return (await findFormat(call, defaultKey)) as Format;
}

/** Must succeed before a subscription is stored with a format that it did not have, or the format could be deleted. */
export async function noteFormatUse(
  call: EndpointContext,
  formatKey: string,
  ref: SubscriptionRef,
): Promise<void> {
  if (!builtInFormat(formatKey)) await noteUse(call, { kind: "format", key: formatKey }, ref);
}

/** `fresh` is for work that outlasts a change: it reads the directory again, and not once for the invocation. */
export async function formatOf(
  call: Context,
  { key, format = REKNOCK_FORMAT }: Pick<Subscription, "key" | "format">,
  { fresh = false } = {},
): Promise<FormatVersion> {
  const builtIn = builtInFormat(format);
  if (builtIn) {
    formatted(call).delete(key);
    return builtIn;
  }
  formatted(call).set(key, true);
  const shared = fresh ? undefined : (await directoryOf(call)).versions.get(format);
  const version =
    shared ??
    (await readDirectory(call.table)).versions.get(format) ??
    (await readDeleted(call.table, format));
  if (version === undefined) throw new Error(`The format ${format} is missing`);
  return loadVersion(call, version);
}

/** Called beside the read of an event's subscriptions, it has what their formats need read in the same request. */
export function readFormatsAhead(call: Context, { plan }: StoredEvent): Promise<unknown> | undefined {
  return plan.some(([key]) => formatted(call).has(key)) ? directoryOf(call) : undefined;
}

/** What a webhook that is made now stores, to keep its body. */
export async function currentBodyOf(call: Context, subscription: Subscription): Promise<BodyPin> {
  const { version } = await formatOf(call, subscription);
  return version === REKNOCK_FORMAT ? {} : { bodyVersion: version };
}

/** The version whose body and content type a webhook was made with. */
export function bodyFormatOf(call: Context, { bodyVersion }: BodyPin): Promise<FormatVersion> {
  return loadVersion(call, bodyVersion ?? REKNOCK_FORMAT);
}
