import { createdAtOf } from "./ids.ts";
import { type Job, jobKeyOf } from "./job.ts";
import { isClosed } from "./outstanding.ts";
import { SKEW_MS, type Webhook } from "./webhook.ts";

/**
 * The dead letter from which a job sends an event again, if it does. `webhooks` are all that the event has for the
 * subscription, and the job has come to the one called `id`. Only the first speaks for the event, so that a range
 * selects by it and the event is taken once. Every job chooses the same one, so two at once make one replay.
 */
export function toRecover(job: Job, id: string, webhooks: Webhook[]): Webhook | undefined {
  // Ids of one millisecond are in no order, so the ends of a chain of replays are found by their links.
  const byAge = webhooks.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const ids = new Set<string | undefined>(webhooks.map((webhook) => webhook.id));
  if (byAge.find(({ replayOf }) => !ids.has(replayOf))?.id !== id) return undefined;

  const taken = webhooks.find(({ recoveredBy }) => recoveredBy && jobKeyOf(recoveredBy) === job.key);
  if (taken) return taken;
  const wasDead = ({ id, state }: Webhook): boolean =>
    state.kind === "failed" &&
    createdAtOf(id) <= job.createdAt &&
    // A later pass is for dead letters that the index showed late, not for those that have died since.
    (job.pass === 0 || state.at <= job.createdAt + SKEW_MS);
  if (isClosed(webhooks) || !webhooks.every(wasDead)) return undefined;
  const replayed = new Set(webhooks.map(({ replayOf }) => replayOf));
  return byAge.findLast((webhook) => !replayed.has(webhook.id));
}
