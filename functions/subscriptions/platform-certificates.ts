import { Unavailable } from "../aws/fault.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { openPems, platformRef, sealPems } from "../endpoints/certificates.ts";
import { findUser } from "../endpoints/uses.ts";
import type { StoredCertificate } from "../model/certificate.ts";
import { randomHex } from "../model/ids.ts";
import type { ClientCertificate } from "../model/pem.ts";
import type { Subscription } from "../model/subscription.ts";
import { formatTime } from "../model/time.ts";
import { readCertificate, removeCertificate, saveCertificate } from "../store/certificates.ts";
import { revise } from "../store/revisions.ts";
import { audit, bestEffort } from "../telemetry/telemetry.ts";
import { armCertificate } from "./wake-certificate.ts";

/** Saving the same certificate again changes nothing, so its notices are not repeated. */
export async function putCertificate(
  call: DispatchContext,
  key: string,
  given: ClientCertificate,
): Promise<{ certificate: StoredCertificate; created: boolean }> {
  const ref = platformRef(key);
  const { facts } = given;
  const draft = {
    ...ref,
    id: randomHex(16),
    facts,
    savedAt: call.clock.now(),
    sealed: await sealPems(call, ref, given),
  };
  const revised = await revise<StoredCertificate>(
    async () => (await readCertificate(call.table, ref)) ?? draft,
    async (current) => {
      if (current.rev === undefined) return { ...draft };
      const renewed = { ...draft, rev: current.rev, recheckAfter: "" };
      if (current.facts?.fingerprint !== facts.fingerprint) return renewed;
      const hasSameChain = (await openPems(call, current)).cert === given.cert;
      return hasSameChain ? current : { ...renewed, warnedDays: current.warnedDays };
    },
    (next) => saveCertificate(call.table, next),
  );
  if (!revised) throw new Unavailable("A client certificate could not be saved");
  const { before, after } = revised;
  if (after.id === draft.id) {
    const { subject, fingerprint, notAfter } = facts;
    audit(call, "certificate.saved", {
      certificate: key,
      subject,
      fingerprint,
      expires_at: formatTime(notAfter),
    });
    await bestEffort(call, "arm timer", armCertificate(call, after));
  }
  return { certificate: after, created: before.id === draft.id };
}

/** Returns a subscription that uses it, if that is what stands in the way. */
export async function deleteCertificate(
  call: DispatchContext,
  certificate: StoredCertificate,
): Promise<Subscription | undefined> {
  const user = await findUser(call, { kind: "certificate", key: certificate.name });
  if (user) return user;
  await removeCertificate(call.table, certificate);
  audit(call, "certificate.deleted", { certificate: certificate.name });
  return undefined;
}
