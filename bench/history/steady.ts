import { DAY_MS, SECOND_MS } from "../../functions/model/time.ts";
import { lease } from "../../functions/model/webhook.ts";
import type { Reknock } from "../contenders/reknock.ts";
import { times } from "../harness/measure.ts";
import { ended, type Plan, seed, TENANT } from "./seed.ts";

const SUBSCRIPTIONS = 4;
const WEBHOOKS_A_DAY = 5000;
/** First attempts that a crash cut short. A sweep finds these one by one, and all else that waits through its runner. */
export const OVERDUE = 100;

/**
 * One webhook in 100 is a dead letter, all to the first subscription. Open ones are all from the last day,
 * as they are under the standard schedule.
 */
const fate: Plan["fate"] = (webhook, { at, subscription, age }) => {
  const recent = age < WEBHOOKS_A_DAY / SUBSCRIPTIONS;
  if (subscription === 0 && age % 25 === 0) return ended(webhook, at, []);
  if (subscription === 1 && recent && age % 10 === 0) return ended(webhook, at, [(2 * DAY_MS) / 1000]);
  if (subscription === 2 && age < OVERDUE) return lease(webhook, 15 * SECOND_MS, at);
  return ended(webhook, at, undefined);
};

/** The same traffic every day, so a larger history is a longer one. Returns the subscriptions' keys. */
export async function seedSteadyHistory(reknock: Reknock, url: string, webhooks: number): Promise<string[]> {
  const subscriptionKeys = await times(SUBSCRIPTIONS, () => reknock.subscribe(TENANT, url));
  await seed(reknock, { tenantKey: TENANT, subscriptionKeys, webhooks, webhooksADay: WEBHOOKS_A_DAY, fate });
  return subscriptionKeys;
}
