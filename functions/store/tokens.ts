import { DAY_MS } from "../model/time.ts";
import { fieldsOf } from "./items.ts";
import { keys } from "./keys.ts";
import { swap } from "./revisions.ts";
import { take } from "./streams.ts";
import type { Table } from "./table.ts";

export type TokenKind = "publish" | "tenant" | "portal" | "support" | "console";

export interface TokenRef {
  kind: TokenKind;
  /** The tenant's id, or PLATFORM_SCOPE. */
  scope: string;
  id: string;
}

export interface Token extends TokenRef {
  /** SHA-256 of the whole token. */
  digest: string;
  createdAt: number;
  tenantKey?: string;
  expiresAt?: number;
  portalEpoch?: number;
  readOnly?: boolean;
  actor?: string;
  /** The support token and the console link through which a link was opened. It ends when one is revoked. */
  issuers?: TokenRef[];
  rev?: string;
}

/** Of the tokens that belong to no tenant. */
export const PLATFORM_SCOPE = "all";

/** What a revoked token leaves for a while. In format 1 it has no digest. */
interface Tombstone {
  revoked: true;
  digest?: string;
}

export async function readTokenRecord(
  table: Table,
  { kind, scope, id }: TokenRef,
): Promise<Token | Tombstone | undefined> {
  const item = await table.get(keys.token(scope, `${kind}#${id}`));
  return item && fieldsOf<Token | Tombstone>(item);
}

export async function readToken(table: Table, ref: TokenRef): Promise<Token | undefined> {
  const record = await readTokenRecord(table, ref);
  return record && "revoked" in record ? undefined : record;
}

export async function createToken(table: Table, token: Token): Promise<void> {
  await swap(table, token, (next) => ({ ...next, ...keys.token(next.scope, `${next.kind}#${next.id}`) }));
}

/** A tombstone keeps its key taken for as long as a late copy of the write that made it could bring it back. */
export async function removeToken(
  table: Table,
  { kind, scope, id, digest, createdAt }: Token,
): Promise<void> {
  await table.put({
    ...keys.token(scope, `${kind}#${id}`),
    revoked: true,
    digest,
    expiresAt: createdAt + DAY_MS,
  });
}

export async function listTokens(table: Table, kind: TokenKind, scope: string): Promise<Token[]> {
  const { pk, sk } = keys.token(scope, `${kind}#`);
  const items = await take(table.query({ partition: pk, from: sk, to: `${sk}~`, pageSize: 100 }));
  return items
    .filter((item) => !item.revoked)
    .map((item) => fieldsOf<Token>(item))
    .sort((a, b) => a.createdAt - b.createdAt);
}
