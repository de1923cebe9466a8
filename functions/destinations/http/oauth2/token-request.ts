import type { OAuth2Client } from "../../../model/credentials.ts";
import type { ErrorCode, Failure } from "../../../model/outcome.ts";
import { MINUTE_MS, SECOND_MS } from "../../../model/time.ts";
import type { Answer, HttpRequest } from "../exchange.ts";

// The client credentials grant: RFC 6749, section 4.4.

export type Post = (request: HttpRequest) => Promise<Answer>;

export interface Grant {
  accessToken: string;
  lifeMs: number;
}

const MAX_RESPONSE_BYTES = 64 * 1024;
/** What can stand in a header, and no more than servers take in one. */
const USABLE_TOKEN = /^[\x20-\x7e]{1,16384}$/;
/** For a server that does not say. If the token ends sooner, the endpoint's 401 renews it. */
const ASSUMED_LIFE_MS = 10 * MINUTE_MS;

/** The rest of an error response can quote the secret, so only one of these is kept of it. */
const ERROR_NAME =
  /"error"\s*:\s*"(invalid_(?:request|client|grant|scope|target)|unauthorized_client|unsupported_grant_type|access_denied)"/;
const REFUSING_STATUSES = [400, 401, 403];
/** These say what to mend better than "no token" would. */
const KEPT_CODES: ErrorCode[] = [
  "client_certificate_required",
  "client_certificate_refused",
  "blocked_address",
  "proxy",
];

function formEncode(text: string): string {
  return new URLSearchParams({ "": text }).toString().slice(1);
}

/** Unlike an ordinary Basic login, each half is form-encoded first (section 2.3.1). */
export function basicLoginOf({ clientId, clientSecret }: OAuth2Client): string {
  return Buffer.from(`${formEncode(clientId)}:${formEncode(clientSecret)}`).toString("base64");
}

/** It goes out as the webhook does, with the same TLS and guard, but with none of its headers. */
function requestFor(webhook: HttpRequest, client: OAuth2Client): HttpRequest {
  const form = new URLSearchParams({ grant_type: "client_credentials" });
  if (client.scope) form.set("scope", client.scope);
  if (client.audience) form.set("audience", client.audience);
  const headers: Record<string, string> = {
    accept: "application/json",
    "content-type": "application/x-www-form-urlencoded",
    "user-agent": "Reknock",
  };
  if (client.authMethod === "body") {
    form.set("client_id", client.clientId);
    form.set("client_secret", client.clientSecret);
  } else headers.authorization = `Basic ${basicLoginOf(client)}`;
  const body = Buffer.from(form.toString());
  return { ...webhook, url: new URL(client.tokenUrl), headers, body, wantedBytes: MAX_RESPONSE_BYTES };
}

function grantIn(body: string): Grant | undefined {
  try {
    const { access_token: token, expires_in } = JSON.parse(body);
    const lifeMs = Number(expires_in) * SECOND_MS;
    if (typeof token !== "string" || !USABLE_TOKEN.test(token.trim())) return undefined;
    return { accessToken: token.trim(), lifeMs: lifeMs > 0 ? lifeMs : ASSUMED_LIFE_MS };
  } catch {
    return undefined;
  }
}

function failureOf({ status = 0, failure, body }: Answer): Failure {
  const { retryAfterMs } = failure ?? {};
  if (failure && KEPT_CODES.includes(failure.code)) {
    return { code: failure.code, message: `OAuth2 token request: ${failure.message}`, retryAfterMs };
  }
  // Some servers refuse with a 200.
  const name = ERROR_NAME.exec(failure?.responseBody ?? body ?? "")?.[1];
  if (REFUSING_STATUSES.includes(status) || (name && !failure)) {
    const how = name ? `HTTP ${status}, ${name}` : `HTTP ${status}`;
    return { code: "oauth2_client_refused", message: `OAuth2: the token server refused the client (${how})` };
  }
  const why = failure?.message ?? "the response is not JSON with a usable access_token";
  return { code: "oauth2_unavailable", message: `OAuth2 token request: ${why}`, retryAfterMs };
}

export async function requestToken(
  post: Post,
  webhook: HttpRequest,
  client: OAuth2Client,
): Promise<Grant | Failure> {
  const answer = await post(requestFor(webhook, client));
  return grantIn(answer.body ?? "") ?? failureOf(answer);
}
