import type { Endpoint } from "../api.ts";
import { tabStore } from "../storage.ts";

export type Warning = NonNullable<Endpoint["warnings"]>[number];

/** The API gives a warning once, in the answer to the save that brought its pattern in. */
const kept = tabStore<Warning[]>("warnings");

export function warningsOf({ subscription_key, event_types }: Endpoint): Warning[] {
  return (kept.get(subscription_key) ?? []).filter(({ pattern }) => event_types.includes(pattern));
}

export function keepWarnings(saved: Endpoint): void {
  kept.set(saved.subscription_key, [...warningsOf(saved), ...(saved.warnings ?? [])]);
}

export const dismissWarnings = ({ subscription_key }: Endpoint): void =>
  kept.set(subscription_key, undefined);
