import type { AttributeValue } from "@aws-sdk/client-dynamodb";
import { convertToAttr, convertToNative } from "@aws-sdk/util-dynamodb";
import type { Wire } from "../aws/dynamodb.ts";
import { FORMAT_VERSION } from "../config/version.ts";
import { getOrMake } from "../model/get-or-make.ts";
import { SECOND_MS } from "../model/time.ts";
import type { Key } from "./keys.ts";

export type Item = Key & Record<string, unknown>;
export type Attributes = Record<string, Wire<AttributeValue>>;

/** Bytes may be an attribute's whole value, but not a part of one. All else is the same in JSON as in the SDK. */
export function toAttributes(values: object): Attributes {
  const attributes: Attributes = {};
  for (const name in values) {
    const value: unknown = values[name as keyof object];
    if (typeof value === "string") attributes[name] = { S: value };
    else if (value instanceof Uint8Array) attributes[name] = { B: Buffer.from(value).toString("base64") };
    else if (value !== undefined)
      attributes[name] = convertToAttr(value, { removeUndefinedValues: true }) as Wire<AttributeValue>;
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
    const value = attributes[name] as Wire<AttributeValue>;
    item[name] =
      value.B === undefined ? convertToNative(value as AttributeValue) : Buffer.from(value.B, "base64");
  }
  return item as Item;
}

/** Those who read an item together share what is made of it, so a batch decodes its tenant once. */
export function decodedOnce<T, Rest extends unknown[]>(
  decode: (item: Item, ...rest: Rest) => T,
): typeof decode {
  const decoded = new WeakMap<Item, T>();
  return (item, ...rest) => getOrMake(decoded, item, () => decode(item, ...rest));
}

/** The table holds only what this folder wrote, so an item's fields are trusted to have their type. */
export function fieldsOf<T>({ pk, sk, ...fields }: Item): T {
  return fields as T;
}
