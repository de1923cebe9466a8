import type { IncomingMessage } from "node:http";
import type { TlsMaterial } from "../../model/credentials.ts";
import type { ErrorCode, Failure } from "../../model/outcome.ts";
import { SECOND_MS } from "../../model/time.ts";
import { LookupError } from "./resolver.ts";

type Explanation = [ErrorCode, string];

const RESET: Explanation = ["connection_reset", "Connection reset: the endpoint closed it without answering"];
const UNREACHABLE: Explanation = ["unreachable", "Connection failed: the host is unreachable"];
const INCOMPLETE: Explanation = [
  "certificate_incomplete",
  "TLS: the certificate's issuer is unknown; the server may be missing an intermediate certificate",
];

const EXPLANATIONS: Record<string, Explanation> = {
  ECONNREFUSED: ["connection_refused", "Connection refused: nothing is listening on that host and port"],
  ECONNRESET: RESET,
  EPIPE: RESET,
  EHOSTUNREACH: UNREACHABLE,
  ENETUNREACH: UNREACHABLE,
  EADDRNOTAVAIL: UNREACHABLE,
  EAFNOSUPPORT: UNREACHABLE,
  ETIMEDOUT: UNREACHABLE,
  CERT_HAS_EXPIRED: ["certificate_expired", "TLS: the certificate has expired"],
  CERT_NOT_YET_VALID: ["certificate_untrusted", "TLS: the certificate is not valid yet"],
  DEPTH_ZERO_SELF_SIGNED_CERT: ["certificate_untrusted", "TLS: the certificate is self-signed"],
  SELF_SIGNED_CERT_IN_CHAIN: [
    "certificate_untrusted",
    "TLS: the certificate chain ends in a self-signed root that is not trusted",
  ],
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: INCOMPLETE,
  UNABLE_TO_GET_ISSUER_CERT: INCOMPLETE,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: INCOMPLETE,
  ERR_TLS_CERT_ALTNAME_INVALID: ["certificate_name", "TLS: the certificate is for another host name"],
  HPE_HEADER_OVERFLOW: ["bad_response", "Invalid response: its headers are too large"],
};

function explain(code: string): Explanation {
  if (code.startsWith("HPE_")) return ["bad_response", `Invalid response: not well-formed HTTP (${code})`];
  if (/^(EPROTO|ERR_SSL_|ERR_TLS_)|CERT/.test(code)) {
    return [
      "tls",
      `TLS: the handshake failed (${code}); check that the port serves HTTPS with TLS 1.2 or later`,
    ];
  }
  return ["network", `Connection failed (${code})`];
}

const MAX_MESSAGE_LENGTH = 200;

const NO_TRUSTED_ISSUER = /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|^CERT_SIGNATURE_FAILURE/;
const NOT_FROM_OWN_CA: Explanation = [
  "certificate_untrusted",
  "TLS: the certificate was not issued by the CA in tls.ca, or the server is missing an intermediate certificate",
];

/** An error whose meaning is known where it is thrown. */
export class ExplainedError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** Goes by codes alone. An error's own text can quote the URL. */
export function failureOfError(error: NodeJS.ErrnoException, tls?: TlsMaterial): Failure {
  if (error instanceof ExplainedError) return error.failure;
  if (error instanceof LookupError)
    return { code: error.kind, message: error.message.slice(0, MAX_MESSAGE_LENGTH) };
  const name = error.code ?? "unknown";
  const [code, message] =
    tls?.ca && NO_TRUSTED_ISSUER.test(name) ? NOT_FROM_OWN_CA : (EXPLANATIONS[name] ?? explain(name));
  return { code, message };
}

export function failureOfTimeout(timeoutMs: number): Failure {
  return { code: "timeout", message: `Timeout: no answer within ${timeoutMs / SECOND_MS} s` };
}

function retryAfterMs(header: string | undefined, now: number): number | undefined {
  if (header === undefined) return undefined;
  if (/^\d+(\.\d+)?$/.test(header)) return Math.ceil(Number(header)) * SECOND_MS;
  // HTTP dates are in GMT even in the one form that does not say so.
  const at = /^[A-Za-z]{3}/.test(header)
    ? Date.parse(header.endsWith("GMT") ? header : `${header} GMT`)
    : Number.NaN;
  return Number.isNaN(at) ? undefined : at - now;
}

const MAX_REDIRECT_LENGTH = 2048;

/** Only an http(s) URL is kept, without any login, so that it is safe to show as a link. */
function redirectTarget(location: string | undefined, from: URL): string | undefined {
  // Node reads a header as Latin-1, and servers write UTF-8.
  const target = location ? URL.parse(Buffer.from(location, "latin1").toString(), from.href) : null;
  if (!target || !/^https?:$/.test(target.protocol)) return undefined;
  target.username = target.password = "";
  return target.href.slice(0, MAX_REDIRECT_LENGTH);
}

export function failureOfResponse(
  { statusCode = 0, headers }: IncomingMessage,
  url: URL,
  now: number,
): Failure {
  if (statusCode >= 300 && statusCode < 400) {
    return {
      code: "redirect",
      message: `HTTP ${statusCode} (redirects are not followed)`,
      redirectTo: redirectTarget(headers.location, url),
    };
  }
  const asksToWait = statusCode === 429 || statusCode === 503;
  return {
    code: "http_status",
    message: `HTTP ${statusCode}`,
    retryAfterMs: asksToWait ? retryAfterMs(headers["retry-after"], now) : undefined,
  };
}
