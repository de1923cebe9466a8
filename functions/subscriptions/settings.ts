import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { openTlsSettings, pemsRef, sealPems } from "../endpoints/certificates.ts";
import { openCredentials, withCredentials } from "../endpoints/credentials.ts";
import { noteFormatUse } from "../endpoints/formats.ts";
import { noteUse } from "../endpoints/uses.ts";
import type { TlsSettings, TlsSummary } from "../model/certificate.ts";
import type { Credentials, Destination, SigningSecrets } from "../model/credentials.ts";
import { withIdleTimeFrom } from "../model/idle.ts";
import { randomHex } from "../model/ids.ts";
import type { RoutingRule } from "../model/routing.ts";
import { CREATE_ABANDONED_MS, type Subscription, withTls } from "../model/subscription.ts";
import { readCertificate, saveCertificate } from "../store/certificates.ts";
import type { SubscriptionWithRule } from "./manage.ts";

const OPTIONS = [
  "type",
  "targetArn",
  "roleArn",
  "idleTimeoutSeconds",
  "description",
  "retryPolicy",
  "timeoutSeconds",
  "rateLimit",
  "maxConcurrency",
  "catchUp",
  "ordered",
  "acceptsExamples",
  "format",
  "externalId",
] as const;

/** The settings that a subscription's item has as they are. */
export type Options = Pick<Subscription, (typeof OPTIONS)[number]>;

/** All that an owner sets, but the status. */
export interface Settings {
  options: Options;
  rule: RoutingRule;
  destination: Destination;
  oauth2?: Credentials["oauth2"];
  tls?: TlsSettings;
  secrets: SigningSecrets;
}

/** What a request asks for. */
export interface Wanted {
  settings: Settings;
  /** A new URL must answer a ping before it is sent events. */
  verify: boolean;
  status?: "ACTIVE" | "DISABLED";
}

export interface Saved extends SubscriptionWithRule {
  settings: Settings;
  /** The API's names for what differed. */
  changed: string[];
}

export async function openSettings(
  call: DispatchContext,
  { subscription, rule }: SubscriptionWithRule,
): Promise<Settings> {
  const [{ headers, password, oauth2, ...secrets }, tls] = await together([
    openCredentials(call, subscription),
    openTlsSettings(call, subscription),
  ]);
  return {
    options: Object.fromEntries(OPTIONS.map((name) => [name, subscription[name]])) as Options,
    rule,
    destination: { url: subscription.url, headers, password },
    oauth2,
    tls,
    secrets,
  };
}

function summaryOf(tls: TlsSettings, present: TlsSettings | undefined, presentId?: string): TlsSummary {
  const { ca, cert, facts, certificateKey } = tls;
  const hasSamePems = ca === present?.ca && cert === present?.cert;
  const pemsId = (ca ?? cert) && (hasSamePems ? presentId : randomHex(16));
  return { pemsId, hasCa: ca === undefined ? undefined : true, facts, certificateKey };
}

/** Leaves the URL and the rule alone, since changing them takes more. It stores nothing. */
export function withSettings(
  call: DispatchContext,
  subscription: Subscription,
  { options, destination, oauth2, tls, secrets }: Settings,
  present?: Settings,
): Promise<Subscription> {
  const summary = tls && summaryOf(tls, present?.tls, subscription.tls?.pemsId);
  const { headers, password } = destination;
  const now = call.clock.now();
  const set = withTls({ ...subscription, ...options }, summary, now);
  const hasNewTimeout = options.idleTimeoutSeconds !== present?.options.idleTimeoutSeconds;
  const next = hasNewTimeout ? withIdleTimeFrom(set, now) : set;
  return withCredentials(call, next, { ...secrets, headers, password, oauth2 });
}

async function storePems(
  call: DispatchContext,
  next: Subscription,
  tls: TlsSettings,
  current?: Subscription,
): Promise<void> {
  const [id, oldId] = [next.tls?.pemsId, current?.tls?.pemsId];
  if (id === undefined || id === oldId) return;
  const ref = pemsRef(next, id);
  const old = oldId === undefined ? undefined : await readCertificate(call.table, pemsRef(next, oldId));
  const savedAt = call.clock.now();
  await saveCertificate(call.table, {
    ...ref,
    id,
    sealed: await sealPems(call, ref, tls),
    facts: tls.facts,
    savedAt,
    attachBy: savedAt + CREATE_ABANDONED_MS,
    warnedDays: old?.facts?.fingerprint === tls.facts?.fingerprint ? old?.warnedDays : undefined,
  });
}

/** Stores what must be there before `next` is. None of it has an effect by itself. */
export async function storeAhead(
  call: DispatchContext,
  next: Subscription,
  { tls }: Settings,
  current?: Subscription,
): Promise<void> {
  const { format } = next;
  const key = tls?.certificateKey;
  await together([
    format && format !== current?.format && noteFormatUse(call, format, next),
    key && key !== current?.tls?.certificateKey && noteUse(call, { kind: "certificate", key }, next),
    tls && storePems(call, next, tls, current),
  ]);
}
