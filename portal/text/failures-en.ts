import type { ErrorCode } from "../../functions/model/outcome.ts";

/** What happened, and the likely fix. */
export type Explanation = [what: string, fix: string];

export interface Failures {
  answered(status: number): string;
  redirected(status: number): Explanation;
  /** What is worth showing of the API's own message, which is in English. */
  detail(message: string): string | undefined;
  /** Marks what happened on the way to a token, and not to the endpoint. */
  atTokenServer(what: string): string;
  /** By HTTP status, or by its first digit. */
  statusFixes: Record<number, string> & Record<4 | 5, string>;
  codes: Record<Exclude<ErrorCode, "http_status" | "redirect">, Explanation>;
}

export const FAILURES_EN: Failures = {
  answered: (status) => `Answered ${status}`,
  redirected: (status) => [
    `Answered ${status}; redirects are not followed`,
    "Set the endpoint's URL to the final address. Look for a missing or extra trailing slash, a www prefix, or a login page in front of the route.",
  ],
  detail: (message) => message,
  atTokenServer: (what) => `${what} (at the token URL)`,
  statusFixes: {
    4: "Your server refused the request, and only a 2xx counts as delivered. Its response or its logs should say why. Answer 2xx even to event types that you ignore.",
    5: "Your server failed while handling the request. Look in its logs at the time of the attempt.",
    401: "Your server wants credentials or rejected the signature. Check that it has the current signing secret and verifies the raw body, and check any custom headers.",
    403: "Your server, or a firewall in front of it, denied access. Check the signing secret, and exempt this route from CSRF and bot protection.",
    404: "Your server has no such route. Check the URL's path, and that the route is deployed.",
    405: "The route exists but does not accept POST. Webhooks are always sent with POST.",
    410: "Your server says that this URL is gone for good, which stops deliveries at once. Bring the route back, or change the URL.",
    413: "The payload is larger than your server accepts. Raise its request size limit to 300 KB or more.",
    415: "The route must accept the content type application/json.",
    429: "Your server asked us to slow down. We do so by ourselves. To get events sooner, raise its limit.",
    502: "A proxy or load balancer could not reach your application. Check that the application is running and healthy.",
    503: "Your server is overloaded or under maintenance. Check that it is running and healthy.",
    504: "A proxy gave up waiting for your application. Answer 2xx first, and do slow work afterwards.",
  },
  codes: {
    timeout: [
      "No answer in time",
      "Answer 2xx as soon as you have stored the event, and do slow work afterwards. If the request never arrived, a firewall may be dropping it.",
    ],
    dns: [
      "The host name could not be resolved",
      "Check the URL's spelling, and that the name has a record in public DNS.",
    ],
    connection_refused: [
      "The connection was refused",
      "Nothing is listening on that host and port. Check that your server is running, and the port in the URL.",
    ],
    connection_reset: [
      "The connection closed without an answer",
      "Your server may have crashed or restarted while handling the request. Look in its logs and in those of its proxy.",
    ],
    unreachable: [
      "The host is unreachable",
      "Check that the name points to the right address, and that your firewall lets connections in.",
    ],
    certificate_expired: [
      "The certificate has expired",
      "Renew the TLS certificate, then reload the server so that it serves the new one.",
    ],
    certificate_untrusted: [
      "The certificate is not trusted",
      "It is self-signed, from a private authority, or not valid yet. Use one from a public certificate authority, or add yours as the private CA in this endpoint's settings. If a private CA is set there, no other is trusted.",
    ],
    certificate_incomplete: [
      "The certificate chain is incomplete",
      "Serve the intermediate certificates too (often fullchain.pem). Browsers fetch missing ones, so the site may look fine to you. If it is from a private authority, add that as the private CA in this endpoint's settings.",
    ],
    certificate_name: [
      "The certificate is for another host name",
      "Use a certificate that covers the URL's host name, or change the URL to a name that it covers.",
    ],
    tls: [
      "The TLS handshake failed",
      "Check that the port serves HTTPS with TLS 1.2 or later. If it requires a client certificate, add one in this endpoint's settings.",
    ],
    bad_response: [
      "The answer was not valid HTTP",
      "Check that the port serves HTTP/1.1, and that the response's headers are well formed and not too large.",
    ],
    blocked_address: [
      "The address is not allowed",
      "The URL leads to a private or reserved address. Use an https URL whose name resolves only to public addresses.",
    ],
    client_certificate_required: [
      "A client certificate is required",
      "Your server asked for one, and we have none for it. Add a certificate and its key in this endpoint's settings. They are dropped when a URL moves to another host.",
    ],
    client_certificate_refused: [
      "Your server refused the client certificate",
      "The request never reached your application. Check that your server trusts the certificate's issuer, and that the certificate in this endpoint's settings has its whole chain and has not expired or been revoked.",
    ],
    oauth2_client_refused: [
      "Your token server refused the OAuth2 client",
      "The webhook was not sent. Check the client ID, secret, scope and audience in this endpoint's settings. Some servers want the ID and secret in the request's body, and others as Basic authentication.",
    ],
    oauth2_unavailable: [
      "Your token server gave no token",
      "The webhook was not sent. Check the token URL in this endpoint's settings, that the server is running with a certificate that we trust, and that it answers with JSON that has an access_token.",
    ],
    oauth2_token_refused: [
      "Your server refused a new access token",
      "Your token server issued one, but the endpoint answered 401 to it. Check that the scope and audience in this endpoint's settings are those that it expects. If they are, it may be rejecting the signature.",
    ],
    proxy: [
      "The request did not get through our proxy",
      "The fault is ours, and there is nothing for you to do. The webhook waits, and uses up no retry.",
    ],
    network: [
      "The connection failed",
      "This is often brief. If it goes on, check that your server can be reached from the internet.",
    ],
    role_refused: [
      "Your AWS role could not be assumed",
      "Check the role's ARN, and that its trust policy is the one shown for this endpoint. A change in IAM can take a minute to apply.",
    ],
    role_unprotected: [
      "Your AWS role does not require the external ID",
      "Others could use it through us, so we do not. Give it the trust policy shown for this endpoint, and remove any other statement that trusts us.",
    ],
    target_denied: [
      "Your AWS role may not send to the target",
      "Attach the permission policy shown for this endpoint. Check that the target's own policy does not deny it.",
    ],
    target_missing: [
      "The queue or event bus does not exist",
      "Check the name, account and region in the target's ARN.",
    ],
    target_key: [
      "The target's KMS key could not be used",
      "Check that the key is enabled, and that its policy allows your role kms:GenerateDataKey and kms:Decrypt.",
    ],
    target_throttled: [
      "AWS is throttling the target",
      "We slow down by ourselves. To get events sooner, raise the quota of the queue, the bus or its KMS key.",
    ],
    target_unavailable: [
      "AWS failed, or did not answer in time",
      "This is often brief. If it goes on, check the region in the target's ARN.",
    ],
    too_large: [
      "The event is too large for the target",
      "It is not retried. For a queue, raise its maximum message size to 1 MiB, and then replay the event.",
    ],
    event_refused: [
      "The target cannot take this event's content",
      "It is not retried. The attempt's response has the reason that AWS gave.",
    ],
    sender_unavailable: [
      "We could not reach AWS to assume your role",
      "The fault is on our side. The webhook waits, and none of its retries is used.",
    ],
  },
};
