import type { Destination } from "../model/credentials.ts";
import type { RoutingRule } from "../model/routing.ts";
import type { Subscription } from "../model/subscription.ts";

/** All that an owner sets. */
export interface Settings {
  subscription: Subscription;
  rule: RoutingRule;
  destination: Destination;
}

/** As the audit log has it: the API's name for a setting, and its values as JSON unless they may be secret. */
export type Difference = { setting: string; from?: string; to?: string };

type Read = (settings: Settings) => unknown;

/** Each setting's value, and what a log may say of it if that is less. */
const SETTINGS: Record<string, [value: Read, logged?: Read]> = {
  event_types: [({ rule }) => rule.eventTypes],
  filter: [({ rule }) => (rule.filter ? Object.fromEntries(rule.filter) : null)],
  retry_policy: [({ subscription }) => subscription.retryPolicy],
  timeout_seconds: [({ subscription }) => subscription.timeoutSeconds],
  rate_limit: [({ subscription }) => subscription.rateLimit ?? null],
  max_concurrency: [({ subscription }) => subscription.maxConcurrency ?? null],
  catch_up: [({ subscription }) => subscription.catchUp],
  description: [({ subscription }) => subscription.description, () => undefined],
  password: [({ destination }) => destination.password, () => undefined],
  headers: [
    ({ destination }) => Object.fromEntries(destination.headers.toSorted()),
    ({ destination }) => destination.headers.map(([name]) => name),
  ],
};

/** The URL and the status are left out: they have audit lines of their own. */
export function differences(before: Settings, after: Settings): Difference[] {
  return Object.entries(SETTINGS)
    .filter(([, [value]]) => JSON.stringify(value(before)) !== JSON.stringify(value(after)))
    .map(([setting, [value, logged = value]]) => ({
      setting,
      from: JSON.stringify(logged(before)),
      to: JSON.stringify(logged(after)),
    }));
}
