import type { DispatchContext } from "../dispatch/context.ts";
import { pemsRef } from "../endpoints/certificates.ts";
import { fenceSubscription } from "../endpoints/change.ts";
import {
  type CertificateOwner,
  certificateDueAt,
  expiryNotice,
  PLATFORM_SCOPE,
  type StoredCertificate,
  warningDue,
} from "../model/certificate.ts";
import type { Subscription } from "../model/subscription.ts";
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

/** Serves a certificate's timer. The notice is published before it is written down as sent, so no crash loses it. */
export async function wakeCertificate(call: DispatchContext, scope: string, name: string): Promise<void> {
  const certificate = await readCertificate(call.table, { scope, name });
  const owner = certificate && (await findOwner(call, certificate));
  if (!certificate || !owner) return;
  const { facts, attachBy, warnedDays } = certificate;
  const now = call.clock.now();
  const days = warningDue(certificate, now);
  if (facts && days) await publishNotice(call, expiryNotice(owner, facts, days, now));
  const saved =
    days || attachBy !== undefined
      ? await saveCertificate(call.table, {
          ...certificate,
          attachBy: undefined,
          warnedDays: days ?? warnedDays,
        })
      : certificate;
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
