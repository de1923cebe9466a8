import { session } from "../../session.ts";
import { tabStore } from "../../storage.ts";
import type { Selector } from "./selector.ts";

// The API lists no cancellations, and a job does not say what it was for. So the tab that starts one remembers.

export interface Started {
  key: string;
  at: number;
  selector: Selector;
}

const MAX_KEPT = 10;

const started = tabStore<Started[]>("cancellations");

/** Newest first. */
export const startedHere = (): Started[] => started.get(session.id) ?? [];

export function noteStarted(key: string, selector: Selector): void {
  started.set(session.id, [{ key, at: Date.now(), selector }, ...startedHere()].slice(0, MAX_KEPT));
}

export const cancellationHref = (key: string): string => `#/cancel/${key}`;
