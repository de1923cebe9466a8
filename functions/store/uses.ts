import type { SubscriptionRef } from "../model/subscription.ts";
import { EVERYTHING } from "./expressions.ts";
import { type Key, keys } from "./keys.ts";
import type { Table } from "./table.ts";

/** Something of the platform's that subscriptions name, and that cannot be deleted while one does. */
export interface Shared {
  kind: "format" | "certificate";
  key: string;
}

/** A subscription that was about to name it at `at`. Only the subscription tells whether it does now. */
export interface Use extends SubscriptionRef {
  at: number;
}

function keyOf(shared: Shared, ref: SubscriptionRef): Key {
  return keys[shared.kind](`uses#${shared.key}`, positionOf(ref));
}

export async function saveUse(table: Table, shared: Shared, use: Use): Promise<void> {
  await table.put({ ...keyOf(shared, use), at: use.at });
}

export function positionOf({ tenantId, key }: SubscriptionRef): string {
  return `${tenantId}#${key}`;
}

export async function* scanUses(table: Table, shared: Shared, after = ""): AsyncGenerator<Use> {
  const { pk: partition } = keyOf(shared, { tenantId: "", key: "" });
  for await (const item of table.query({ partition, ...EVERYTHING, from: `${after}!`, pageSize: 100 })) {
    const [tenantId = "", key = ""] = item.sk.split("#");
    yield { tenantId, key, at: item.at as number };
  }
}

/** Leaves it if the subscription has named it again since. */
export async function removeUse(table: Table, shared: Shared, use: Use): Promise<void> {
  await table.delete(keyOf(shared, use), { expression: "#at = :at", values: { ":at": use.at } });
}
