import type { TlsMaterial } from "../../model/credentials.ts";
import type { Failure } from "../../model/outcome.ts";

// The ways in which servers say that they want a client certificate, or another one.

/** By their numbers in RFC 8446. TLS 1.2 has none for a missing certificate, so servers send 40 or 42. */
const ALERTS: Record<string, string> = {
  40: "handshake failure",
  42: "bad certificate",
  43: "unsupported certificate",
  44: "certificate revoked",
  45: "certificate expired",
  46: "certificate unknown",
  48: "unknown CA",
  49: "access denied",
  51: "decrypt error",
  116: "certificate required",
};

/** nginx completes the handshake, and answers 400 with one of these titles. */
const NGINX_PAGE = /<title>400 (No required SSL certificate was sent|The SSL certificate error)<\/title>/;
/** Its own statuses for the same, which an `error_page` can pass on. */
const NGINX_STATUSES = [495, 496];

function refusal(tls: TlsMaterial | undefined, how: string): Failure {
  return tls?.cert
    ? {
        code: "client_certificate_refused",
        message: `TLS: the server refused the client certificate (${how})`,
      }
    : {
        code: "client_certificate_required",
        message: `TLS: the server requires a client certificate (${how})`,
      };
}

/**
 * For an error that came after the server's hello. Some servers, Node's among them, refuse a certificate by
 * hanging up. That is told from a reset only by `neverAnswers`: it has yet to answer a request with this certificate.
 */
export function refusalInHandshake(
  tls: TlsMaterial | undefined,
  error: Error,
  neverAnswers: boolean,
): Failure | undefined {
  // Under TLS 1.2 the code is a bare EPROTO, and only OpenSSL's text has the alert.
  const alert = ALERTS[/SSL alert number (\d+)/.exec(error.message)?.[1] ?? ""];
  if (alert) return refusal(tls, alert);
  return neverAnswers && tls?.cert ? refusal(tls, "it hung up on seeing it") : undefined;
}

export function refusalInResponse(
  { url, tls }: { url: URL; tls?: TlsMaterial },
  status = 0,
  body = "",
): Failure | undefined {
  const refused = NGINX_STATUSES.includes(status) || (status === 400 && NGINX_PAGE.test(body));
  return refused && url.protocol === "https:" ? refusal(tls, `HTTP ${status}`) : undefined;
}
