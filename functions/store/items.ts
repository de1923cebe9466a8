import type { AttributeValue } from "@aws-sdk/client-dynamodb";
import { convertToNative, marshall } from "@aws-sdk/util-dynamodb";
import { FORMAT_VERSION } from "../config/version.ts";
import { SECOND_MS } from "../model/time.ts";
import type { Key } from "./keys.ts";

export type Item = Key & Record<string, unknown>;
export type Attributes = Record<string, AttributeValue>;

/** The client sends its input as plain JSON, in which DynamoDB wants bytes as base64. */
class Binary {
  constructor(readonly B: Uint8Array) {}

  toJSON(): { B: string } {
    return { B: Buffer.from(this.B.buffer, this.B.byteOffset, this.B.byteLength).toString("base64") };
  }
}

/** Bytes may be an attribute's whole value, but not a part of one. */
export function toAttributes(values: object): Attributes {
  const attributes = marshall(values, { removeUndefinedValues: true });
  for (const name in attributes) {
    const bytes = attributes[name]?.B;
    if (bytes) attributes[name] = new Binary(bytes);
  }
  return attributes;
}

export function ttlOf(expiresAt: number): number {
  return Math.ceil(expiresAt / SECOND_MS);
}

/** DynamoDB deletes expired items days late, so readers check `expiresAt` themselves. */
export function encodeItem(item: Key & { expiresAt?: number }): Attributes {
  const ttl = item.expiresAt === undefined ? undefined : ttlOf(item.expiresAt);
  return toAttributes({ ...item, v: FORMAT_VERSION, ttl });
}

const BOOKKEEPING = new Set(["v", "ttl", "due_pk", "state_pk", "state_sk"]);

export function decodeItem(attributes: Attributes): Item {
  const v = Number(attributes.v?.N);
  if (v > FORMAT_VERSION) throw new Error(`An item has format ${v}, which is newer than this release`);
  const item: Record<string, unknown> = {};
  for (const name in attributes) {
    if (BOOKKEEPING.has(name)) continue;
    const value = attributes[name] as AttributeValue;
    const base64: unknown = value.B;
    item[name] = typeof base64 === "string" ? Buffer.from(base64, "base64") : convertToNative(value);
  }
  return item as Item;
}

/** The table holds only what this folder wrote, so an item's fields are trusted to have their type. */
export function fieldsOf<T>({ pk, sk, ...fields }: Item): T {
  return fields as T;
}
