export const ERROR_CODES = [
  "http_status",
  "redirect",
  "timeout",
  "dns",
  "connection_refused",
  "connection_reset",
  "unreachable",
  "certificate_expired",
  "certificate_untrusted",
  "certificate_incomplete",
  "certificate_name",
  "tls",
  /** The endpoint asked for a client certificate and we had none, or it refused the one that we showed. */
  "client_certificate_required",
  "client_certificate_refused",
  /** The OAuth2 server refused the client, or gave no token; or the endpoint refused a new token. */
  "oauth2_client_refused",
  "oauth2_unavailable",
  "oauth2_token_refused",
  /** The platform's egress proxy could not be reached, or refused its login. Nothing was sent. */
  "proxy",
  "bad_response",
  "blocked_address",
  "network",
  /** The tenant's role could not be assumed, or can be without its external id. */
  "role_refused",
  "role_unprotected",
  /** What a queue or an event bus answered. */
  "target_denied",
  "target_missing",
  "target_key",
  "target_throttled",
  "target_unavailable",
  "too_large",
  "event_refused",
  /** The platform could not get as far as the tenant's role. Nothing was sent. */
  "sender_unavailable",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** No later attempt could carry the event, through no fault of the endpoint. */
export const FINAL_CODES: readonly (ErrorCode | undefined)[] = ["too_large", "event_refused"];

const OVERLOAD_CODES: readonly (ErrorCode | undefined)[] = [
  "timeout",
  "connection_reset",
  "target_throttled",
  "target_unavailable",
];

export interface Failure {
  code: ErrorCode;
  message: string;
  responseBody?: string;
  retryAfterMs?: number;
  /** Set with each of `FINAL_CODES`. */
  isFinal?: true;
  /** Where a redirect pointed, as an absolute URL. Its path and query can be a credential. */
  redirectTo?: string;
}

/** What came of one attempt. It succeeded if it has no `failure`. */
export interface Outcome {
  startedAt: number;
  endedAt: number;
  /** The endpoint's own, never that of a token server or a proxy. */
  status?: number;
  failure?: Failure;
  /** Which of its subscription's URLs it went to. */
  urlVersion?: number;
  /** The endpoint's format allows no ping, which could show that a refusal is the event's fault. */
  pingsOff?: true;
}

export const TRIGGERS = [
  "publish",
  "retry",
  "resend",
  "replay",
  "release",
  "ping",
  "probe",
  "catch_up",
] as const;
export type Trigger = (typeof TRIGGERS)[number];

/** An extra attempt is not part of the retry policy: its failure uses nothing up and moves no retry. */
export function isExtra(trigger: Trigger): boolean {
  return trigger === "probe" || trigger === "catch_up";
}

/** Such an attempt says nothing about the endpoint, and uses up nothing of the retry policy. */
export function isOurFault({ failure }: Outcome): boolean {
  return failure?.code === "proxy" || failure?.code === "sender_unavailable";
}

/** The kind of failure that an endpoint gives when it is sent more than it can take. */
export function isOverload({ status, failure }: Outcome): boolean {
  return [429, 502, 503, 504].includes(status ?? 0) || OVERLOAD_CODES.includes(failure?.code);
}

/** An outcome as the log keeps it. */
export interface Attempt {
  startedAt: number;
  durationMs: number;
  trigger: Trigger;
  status?: number;
  urlVersion?: number;
  redirectTo?: string;
  errorCode?: ErrorCode;
  error?: string;
  responseBody?: string;
}

export function attemptOf(
  { startedAt, endedAt, status, failure, urlVersion }: Outcome,
  trigger: Trigger,
): Attempt {
  return {
    startedAt,
    durationMs: endedAt - startedAt,
    trigger,
    status,
    urlVersion,
    redirectTo: failure?.redirectTo,
    errorCode: failure?.code,
    error: failure?.message,
    responseBody: failure?.responseBody,
  };
}
