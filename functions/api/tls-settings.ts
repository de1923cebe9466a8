import { platformRef } from "../endpoints/certificates.ts";
import type { TlsSettings } from "../model/certificate.ts";
import { MASK } from "../model/credentials.ts";
import { holdsKey, PemFault, readAuthorities, readClientCertificate, refuseExpired } from "../model/pem.ts";
import { ApiError, type FieldError } from "../requests/errors.ts";
import { readCertificate } from "../store/certificates.ts";
import type { ApiContext } from "./context.ts";
import type { SettingsRequest } from "./schemas/subscriptions.ts";

type Wanted = NonNullable<SettingsRequest["tls"]>;

/** The certificate that requests show: the subscription's own, or one of the platform's. */
type Identity = Omit<TlsSettings, "ca">;

export interface TlsScene {
  stored?: TlsSettings;
  /** Requests would go to a host that the stored certificate was not meant for. */
  hostsMoved: boolean;
  isAdmin: boolean;
}

const LACKS_KEY = "must be given again: the stored one is kept only while url and token_url keep their hosts";

async function attach(call: ApiContext, certificateKey: string, isAdmin: boolean): Promise<Identity> {
  if (!isAdmin) throw new ApiError("forbidden");
  const facts = (await readCertificate(call.table, platformRef(certificateKey)))?.facts;
  if (!facts) throw new PemFault("certificate_key", "names no client certificate");
  refuseExpired("certificate_key", facts.notAfter, call.clock.now());
  return { certificateKey };
}

function ownIdentity(
  call: ApiContext,
  given: Pick<Wanted, "cert" | "key">,
  kept: Identity,
  scene: TlsScene,
): Identity {
  // One that is only being sent back may have expired since, and must not stand in the way of another change.
  if (given.cert === kept.cert?.trim() && !given.key) return kept;
  const cert = given.cert || (given.key?.includes("CERTIFICATE") ? given.key : kept.cert);
  if (!cert) throw new PemFault("cert", "is required with key");
  const key = given.key || (holdsKey(cert) ? cert : kept.key);
  if (!key) throw new PemFault("key", scene.stored?.key ? LACKS_KEY : "is required with cert");
  return readClientCertificate({ cert, key }, call.clock.now());
}

async function identityOf(call: ApiContext, wanted: Wanted, scene: TlsScene): Promise<Identity> {
  const { ca, ...kept }: TlsSettings = scene.hostsMoved ? {} : (scene.stored ?? {});
  const { cert, certificate_key: certificateKey } = wanted;
  const key = wanted.key === MASK ? undefined : wanted.key;
  if (certificateKey && (cert || key))
    throw new PemFault("certificate_key", "cannot be given with cert or key");
  if (certificateKey)
    return certificateKey === kept.certificateKey ? kept : attach(call, certificateKey, scene.isAdmin);
  if (cert || key) return ownIdentity(call, { cert, key }, kept, scene);
  const isCleared = (kept.certificateKey ? certificateKey : cert) !== undefined;
  return isCleared ? {} : kept;
}

function authoritiesOf(
  call: ApiContext,
  { ca }: Wanted,
  stored: TlsSettings | undefined,
): string | undefined {
  if (ca === undefined || ca === stored?.ca?.trim()) return stored?.ca;
  return ca ? readAuthorities(ca, call.clock.now()) : undefined;
}

/** What would be stored, and all that is wrong with it. */
export async function checkTls(
  call: ApiContext,
  wanted: SettingsRequest["tls"],
  scene: TlsScene,
): Promise<{ tls?: TlsSettings; errors: FieldError[] }> {
  const errors: FieldError[] = [];
  if (wanted === null) return { errors };
  const unlessFaulty = async <T>(read: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof PemFault)) throw error;
      errors.push({ field: `tls.${error.field}`, message: error.message });
      return undefined;
    }
  };
  const ca = await unlessFaulty(() => authoritiesOf(call, wanted ?? {}, scene.stored));
  const identity = await unlessFaulty(() => identityOf(call, wanted ?? {}, scene));
  return { tls: ca || identity?.cert || identity?.certificateKey ? { ...identity, ca } : undefined, errors };
}
