import { hash, timingSafeEqual } from "node:crypto";
import { together } from "../async/together.ts";
import { randomHex } from "../model/ids.ts";
import type { Tenant } from "../model/tenant.ts";
import { isExpired } from "../model/webhook.ts";
import { ApiError } from "../requests/errors.ts";
import { readOwner } from "../store/tenants.ts";
import { createToken, readToken, readTokenRecord, type Token, type TokenKind } from "../store/tokens.ts";
import type { ApiContext } from "./context.ts";
import type { GatewayRequest } from "./gateway.ts";

export interface Principal {
  kind: "admin" | TokenKind;
  token?: Token;
  /** The only tenant that it may act for. */
  tenant?: Tenant;
}

/** A token names the item that holds its digest, so checking one is a single read. */
const TOKEN = /^rk_(publish|tenant|portal|support|console)_([a-z0-9]{1,32})_([0-9a-f]{16})_[0-9a-f]{48}$/;

export async function issueToken(
  call: ApiContext,
  fields: Omit<Token, "id" | "digest" | "createdAt">,
): Promise<{ token: Token; text: string }> {
  const id = randomHex(16);
  const text = `rk_${fields.kind}_${fields.scope}_${id}_${randomHex(48)}`;
  const token = { ...fields, id, digest: hash("sha256", text), createdAt: call.clock.now() };
  await createToken(call.table, token);
  return { token, text };
}

export function bearerOf(request: GatewayRequest): string {
  const text = /^Bearer\s+(\S.*)$/i.exec(request.headers.authorization?.trim() ?? "")?.[1];
  if (!text) throw new ApiError("unauthenticated");
  return text;
}

/** Said only to someone who has shown the whole token. */
function ended(message: "has expired" | "was revoked"): ApiError {
  return new ApiError("unauthenticated", "", [{ field: "token", message }]);
}

async function identify(call: ApiContext, text: string): Promise<Principal | undefined> {
  const [, kind, scope, id] = TOKEN.exec(text) ?? [];
  if (!kind || !scope || !id) return (await call.adminTokens.accepts(text)) ? { kind: "admin" } : undefined;

  const token = await readTokenRecord(call.table, { kind: kind as TokenKind, scope, id });
  if (!token?.digest) return undefined;
  if (!timingSafeEqual(Buffer.from(token.digest, "hex"), hash("sha256", text, "buffer"))) return undefined;
  if ("revoked" in token) throw ended("was revoked");
  if (isExpired(token, call.clock.now())) throw ended("has expired");
  const issuers = await together((token.issuers ?? []).map((issuer) => readToken(call.table, issuer)));
  if (issuers.includes(undefined)) throw ended("was revoked");
  if (token.kind !== "tenant" && token.kind !== "portal") return { kind: token.kind, token };

  const tenant = await readOwner(call.table, { tenantKey: token.tenantKey ?? "", tenantId: scope });
  if (!tenant || (token.kind === "portal" && token.portalEpoch !== tenant.portalEpoch))
    throw ended("was revoked");
  return { kind: token.kind, token, tenant };
}

export async function authenticate(call: ApiContext, text: string): Promise<Principal> {
  const principal = await identify(call, text);
  if (!principal) throw new ApiError("unauthenticated");
  const { kind, token } = principal;
  call.telemetry.actor = [kind, token?.id, token?.actor].filter(Boolean).join(":");
  return principal;
}
