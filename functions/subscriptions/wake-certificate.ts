import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { pemsRef } from "../endpoints/certificates.ts";
import { changeSubscription, fenceSubscription } from "../endpoints/change.ts";
import { listUsers } from "../endpoints/uses.ts";
import {
  type CertificateOwner,
  certificateDueAt,
  expiryNotice,
  PLATFORM_SCOPE,
  type StoredCertificate,
  warningDue,
} from "../model/certificate.ts";
import { failingRankOf } from "../model/failing.ts";
import { withHealth } from "../model/health.ts";
import { type Subscription, wakeRunnerSoon } from "../model/subscription.ts";
import { readCertificate, removeCertificate, saveCertificate } from "../store/certificates.ts";
import { readSubscription } from "../store/subscriptions.ts";
import { publishNotice } from "./notices.ts";

export async function armCertificate(call: DispatchContext, certificate: StoredCertificate): Promise<void> {
  const dueAt = certificateDueAt(certificate);
  if (dueAt !== undefined)
    await call.timers.arm({ kind: "certificate", tenantId: certificate.scope, key: certificate.name }, dueAt);
}

/** Undefined if its subscription does not name it. It is then deleted, unless that may still happen. */
async function findOwner(
  call: DispatchContext,
  certificate: StoredCertificate,
): Promise<CertificateOwner | undefined> {
  const { scope, name, id, attachBy } = certificate;
  if (scope === PLATFORM_SCOPE) return { certificateKey: name };
  const [key = ""] = name.split("#");
  let subscription = await readSubscription(call.table, scope, key);
  if (subscription?.tls?.pemsId !== id && attachBy !== undefined) {
    if (call.clock.now() < attachBy) return undefined;
    subscription = await fenceSubscription(call, { tenantId: scope, key });
  }
  if (subscription?.tls?.pemsId === id) return { tenantKey: subscription.tenantKey, subscriptionKey: key };
  await removeCertificate(call.table, certificate);
  return undefined;
}

/** The old certificate may be why they fail, so their next check is now. Returns where to go on, if there are more. */
async function recheckSome(call: DispatchContext, key: string, after: string): Promise<string | undefined> {
  const page = await listUsers(call, { kind: "certificate", key }, after);
  const checkNow = (current: Subscription): Subscription =>
    failingRankOf(current) === undefined
      ? current
      : wakeRunnerSoon(withHealth(current, { checkedAt: undefined }), call.clock.now());
  await together(page.users.map((known) => changeSubscription(call, known, checkNow, { known })));
  return page.after;
}

/** Serves a certificate's timer. The notice is published before it is written down as sent, so no crash loses it. */
export async function wakeCertificate(call: DispatchContext, scope: string, name: string): Promise<void> {
  const certificate = await readCertificate(call.table, { scope, name });
  const owner = certificate && (await findOwner(call, certificate));
  if (!certificate || !owner) return;
  const { facts, attachBy, recheckAfter, warnedDays } = certificate;
  const now = call.clock.now();
  const days = warningDue(certificate, now);
  if (facts && days) await publishNotice(call, expiryNotice(owner, facts, days, now));
  const next = {
    ...certificate,
    attachBy: undefined,
    recheckAfter: recheckAfter === undefined ? undefined : await recheckSome(call, name, recheckAfter),
    warnedDays: days ?? warnedDays,
  };
  const hasChanged = (days ?? attachBy ?? recheckAfter) !== undefined;
  const saved = hasChanged ? await saveCertificate(call.table, next) : certificate;
  if (saved) await armCertificate(call, saved);
}

/** Follows a change that gave a subscription these PEMs, or took them from it. */
export async function settlePems(
  call: DispatchContext,
  subscription: Subscription,
  pemsId: string,
): Promise<void> {
  const ref = pemsRef(subscription, pemsId);
  if (subscription.tls?.pemsId === pemsId) return wakeCertificate(call, ref.scope, ref.name);
  await removeCertificate(call.table, { ...ref, id: pemsId });
}
