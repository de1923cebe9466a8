import type { VNode } from "preact";
import type { Endpoint } from "../api.ts";
import { DAY_MS, formatDue, parseTime } from "../format.ts";
import { t } from "../preferences.ts";
import { endpointHref } from "../router.ts";
import { session } from "../session.ts";
import { Notice } from "../ui/notices.tsx";
import { Time } from "../ui/time.tsx";

const WARN_FROM_MS = 30 * DAY_MS;

/** Of its client certificate, once that is near. */
export function expiryOf({ tls }: Endpoint): { tone: "warn" | "bad"; words: string } | undefined {
  const at = tls?.expires_at ? parseTime(tls.expires_at) : Number.POSITIVE_INFINITY;
  if (at > Date.now() + WARN_FROM_MS) return undefined;
  return at <= Date.now()
    ? { tone: "bad", words: t.access.expired }
    : { tone: "warn", words: t.access.expiring(formatDue(at)) };
}

/** Whose the client certificate is, and until when. */
export function CertificateFacts({ endpoint: { tls } }: { endpoint: Endpoint }): VNode | null {
  if (!tls?.expires_at) return null;
  return (
    <p>
      <code>{tls.subject}</code> · {t.access.validUntil} <Time at={tls.expires_at} detail="date" />
    </p>
  );
}

export function ExpiryNotice({ endpoint }: { endpoint: Endpoint }): VNode | null {
  const expiry = expiryOf(endpoint);
  if (!expiry) return null;
  const settings = `${endpointHref(endpoint.subscription_key)}/settings`;
  return (
    <Notice tone={expiry.tone} title={expiry.words}>
      <CertificateFacts endpoint={endpoint} />
      <p>
        {t.access.needsIt}{" "}
        {endpoint.tls?.certificate_key ? (
          t.access.weRenew
        ) : session.isOwner ? (
          <a href={settings}>{t.access.renew}</a>
        ) : (
          t.access.passOn
        )}
      </p>
    </Notice>
  );
}
