export interface SigningSecret {
  /** `whsec_…`, an Ed25519 private key as `whsk_…`, or plain text. */
  secret: string;
  /** It was brought along as `plain_secret`, and its own bytes are the key. */
  plain?: true;
}

/** An OAuth2 client, for the client credentials grant. */
export interface OAuth2Client {
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
  audience?: string;
  authMethod: "basic" | "body";
}

/** In PEM. `ca` replaces the public roots. */
export interface TlsMaterial {
  /** Changes whenever the rest does. */
  id: string;
  ca?: string;
  cert?: string;
  key?: string;
}

export interface SigningSecrets extends SigningSecret {
  oldSecrets: (SigningSecret & { until: number })[];
}

/** The parts of a subscription that are stored encrypted. */
export interface Credentials extends SigningSecrets {
  oauth2?: OAuth2Client;
  headers: [name: string, value: string][];
  /** From the URL, still percent-encoded. */
  password?: string;
}

/** All that a request needs. TLS material is stored apart, since every change of health rewrites the rest. */
export interface RequestCredentials extends Credentials {
  tls?: TlsMaterial;
}

export const MAX_OLD_SECRETS = 10;

/** Stands in for a header's value in answers. Sent back in a change, it means "as it was". */
export const MASK = "********";

/** Newest first. */
export function signingSecrets(credentials: SigningSecrets, now: number): SigningSecret[] {
  return [credentials, ...credentials.oldSecrets.filter((old) => old.until > now)];
}

export function isSameSecret(a: SigningSecret, b: SigningSecret): boolean {
  return a.secret === b.secret && a.plain === b.plain;
}

export function rotate(
  { secret, plain, oldSecrets }: SigningSecrets,
  next: SigningSecret,
  overlapMs: number,
  now: number,
): SigningSecrets {
  const retired = overlapMs === 0 ? [] : [{ secret, plain, until: now + overlapMs }, ...oldSecrets];
  return {
    secret: next.secret,
    plain: next.plain,
    oldSecrets: retired.filter((old) => old.until > now && !isSameSecret(old, next)),
  };
}

/** The password is empty if the URL says that there is none, as `https://user:@host` does. */
export function splitPassword(urlText: string): { url: string; password?: string } {
  const url = new URL(urlText);
  const password = url.password || (/^[^/]*\/\/[^/?#]*:@/.test(urlText) ? "" : undefined);
  url.password = "";
  return { url: url.href, password };
}

/** Where requests go, and what they prove themselves with there. */
export interface Destination extends Pick<Credentials, "headers" | "password"> {
  /** Without its password. */
  url: string;
}

/**
 * What is kept for a new URL. Nothing meant for one host is ever sent to another. Answers show a URL without
 * its password, so `lacksPassword` tells when the new one looks like such a URL, edited too far to keep it.
 */
export function moveTo(old: Destination, urlText: string): Destination & { lacksPassword: boolean } {
  const { url, password } = splitPassword(urlText);
  const [from, to] = [new URL(old.url), new URL(url)];
  const sameHost = from.host === to.host;
  const sameLogin = sameHost && to.username === from.username && (to.username !== "" || url === old.url);
  const userRemoved = from.username !== "" && to.username === "";
  return {
    url,
    headers: sameHost ? old.headers : [],
    password: (password ?? (sameLogin ? old.password : undefined)) || undefined,
    lacksPassword: old.password !== undefined && password === undefined && !sameLogin && !userRemoved,
  };
}
