import { setTimeout as sleep } from "node:timers/promises";
import { formatTime, MINUTE_MS } from "../../functions/model/time.ts";
import { callApi } from "../contenders/contender.ts";
import { ADMIN_TOKEN } from "../contenders/reknock.ts";
import { answering } from "../harness/behaviours.ts";
import { eventId, eventJson, requestFor } from "../harness/events.ts";
import { until } from "../harness/measure.ts";
import { statusSetter } from "./backlog.ts";
import type { Scene } from "./scene.ts";

export const ACTIONS = ["Retry", "Queued attempt", "Release", "Recover"] as const;
export type Action = (typeof ACTIONS)[number];

/** Any faster, and two cores are busier with the bystanders than with their neighbours. */
const EVERY_MS = 1200;

/** The requests for one event, of which the first `refusals` get a 422. Returns a wait for the one that succeeds. */
function endpointFor({ receiver, reknock }: Scene, tenantKey: string, refusals: number) {
  let arrivedAt: number | undefined;
  let requests = 0;
  const url = receiver.endpoint(tenantKey, (response, id) => {
    const isEvent = id === eventId(tenantKey, 0);
    if (isEvent && requests++ < refusals) return answering(422)(response, id);
    if (isEvent) arrivedAt ??= reknock.cloud.clock.now();
    response.end();
  });
  const arrival = async (): Promise<number> => {
    await until(`the webhook of ${tenantKey}`, () => arrivedAt !== undefined, 2 * MINUTE_MS);
    return arrivedAt ?? Number.NaN;
  };
  return { url, arrival };
}

/** From the moment that a retry falls due, or the request for the action starts, until the receiver has the webhook. */
async function waitMsOf(scene: Scene, action: Action, tenantKey: string): Promise<number> {
  const { reknock, watch } = scene;
  const { now } = reknock.cloud.clock;
  const event = requestFor([eventJson(tenantKey, 0)]);
  const { url, arrival } = endpointFor(scene, tenantKey, action === "Retry" || action === "Recover" ? 1 : 0);
  const policies = { Retry: [2], Recover: [], Release: "standard", "Queued attempt": "standard" };
  const key = await reknock.subscribe(tenantKey, url, { retry_policy: policies[action] });
  const setStatus = statusSetter(reknock, tenantKey, key);
  const since = formatTime(now() - MINUTE_MS);
  if (action === "Release") await setStatus("DISABLED");
  if (action !== "Queued attempt") await reknock.publish(event);
  if (action === "Retry") return (await arrival()) - (watch.retryAt.get(eventId(tenantKey, 0)) ?? Number.NaN);

  // Any runner that these steps woke has ended by then, so the action needs an invocation of its own.
  await sleep(2000);
  const start = now();
  if (action === "Release") await setStatus("ACTIVE");
  else if (action === "Recover")
    await reknock.admin("POST", `/v1/webhook-subscriptions/${key}/recover?tenant_key=${tenantKey}`, {
      since,
    });
  else await callApi(reknock.api, ADMIN_TOKEN, { ...event, headers: { prefer: "respond-async" } });
  return (await arrival()) - start;
}

/** Has so many new tenants take each action, at an even pace. Returns their waits, in the order of ACTIONS. */
export function bystanders(scene: Scene, label: string, count: number): Promise<number[][]> {
  return Promise.all(
    ACTIONS.map((action, kind) =>
      Promise.all(
        Array.from({ length: count }, async (_, index) => {
          await sleep((index + kind / ACTIONS.length) * EVERY_MS);
          return waitMsOf(scene, action, `${label}-${kind}-${index}`);
        }),
      ),
    ),
  );
}
