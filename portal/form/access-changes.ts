import { type Draft, type FieldName, holdsKey } from "./draft.ts";
import type { Refuse } from "./faults.ts";
import { readUrl, visible } from "./readers.ts";

// How a request proves itself to the endpoint: `tls` and `oauth2`.

type RefuseAt = (field: FieldName) => Refuse;

function hostOf(typed: string): string | undefined {
  const url = readUrl(typed, () => {});
  return url && new URL(url).host;
}

/** A first token URL is new unless it has the endpoint's own host. */
function moves(name: "url" | "token_url", draft: Draft, base: Draft): boolean {
  const host = hostOf(draft[name]);
  return !!host && host !== hostOf(base[name] || base.url);
}

/** The stored credentials that saving would drop, since they are never carried to a host that was not named with them. */
export function droppedBy(draft: Draft, base: Draft): ("key" | "certificate_key" | "client_secret")[] {
  if (!moves("url", draft, base) && !(draft.oauth2 && moves("token_url", draft, base))) return [];
  const inUse = {
    key: base.cert && visible(draft.cert),
    certificate_key: draft.certificate_key && !visible(draft.cert),
    client_secret: base.oauth2 && draft.oauth2,
  };
  return (["key", "certificate_key", "client_secret"] as const).filter((name) => inUse[name]);
}

/** Undefined if nothing of it was edited. */
export function readTls(draft: Draft, base: Draft, at: RefuseAt): object | undefined {
  const [cert, key] = [visible(draft.cert), visible(draft.key)];
  const dropped = droppedBy(draft, base);
  const hasKey = !!key || holdsKey(cert);
  if (dropped.includes("certificate_key")) at("certificate_key")("sharedMoved");
  if (dropped.includes("key") && !hasKey) at("key")("keyMoved");
  else if (cert && !hasKey && !base.cert) at("key")("keyMissing");
  if (key && !cert && !key.includes("CERTIFICATE")) at("cert")("certMissing");

  const tls: Record<string, string | null> = {};
  if (draft.ca !== base.ca) tls.ca = visible(draft.ca) || null;
  if (key) Object.assign(tls, { cert: cert || key, key });
  else if (draft.cert !== base.cert) Object.assign(tls, cert ? { cert } : { cert: null, key: null });
  if (base.certificate_key && !draft.certificate_key && !tls.cert) tls.certificate_key = null;
  return Object.keys(tls).length > 0 ? tls : undefined;
}

const OAUTH2_FIELDS = [
  "token_url",
  "client_id",
  "client_secret",
  "scope",
  "audience",
  "auth_method",
] as const;

/** Undefined if nothing of it was edited, and null if it was switched off. */
export function readOAuth2(draft: Draft, base: Draft, at: RefuseAt): object | null | undefined {
  if (!draft.oauth2) return base.oauth2 ? null : undefined;
  const [client_id, client_secret] = [visible(draft.client_id), visible(draft.client_secret)];
  if (!client_secret && droppedBy(draft, base).includes("client_secret"))
    at("client_secret")("clientSecretMoved");
  if (!client_secret && !base.oauth2) at("client_secret")("required");
  if (base.oauth2 && OAUTH2_FIELDS.every((name) => draft[name] === base[name])) return undefined;
  if (!client_id) at("client_id")("required");
  if (!visible(draft.token_url)) at("token_url")("required");
  return {
    token_url: visible(draft.token_url) ? readUrl(draft.token_url, at("token_url")) : undefined,
    client_id: client_id || undefined,
    client_secret: client_secret || undefined,
    scope: visible(draft.scope) || null,
    audience: visible(draft.audience) || null,
    auth_method: draft.auth_method,
  };
}
