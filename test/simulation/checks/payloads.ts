import { HOUR_MS, MINUTE_MS } from "../../../functions/model/time.ts";
import { isFinal } from "./attempts.ts";
import { isLive, isOutstanding } from "./siblings.ts";

const webhooksOf = (observer, event) => observer.ofTenant().filter((webhook) => webhook.event === event);

const needsPayload = (observer, webhook) =>
  isLive(webhook, observer.now + MINUTE_MS) && (!isFinal(webhook.row) || isOutstanding(observer, webhook));

/** Each write of a payload that is stored apart from its event. If it is still the latest when its time comes, the payload goes. */
export function checkPayloadWrite(observer, item) {
  const { timeline, dynamodb, skewMs } = observer.world;
  timeline.at(Number(item.expiresAt.N) - skewMs, () => {
    const event = observer.storedEvent(item.sk.S);
    if (dynamodb.find(item) !== item || !event || event.row.erasedAt) return;
    const needy = webhooksOf(observer, event).find((webhook) => needsPayload(observer, webhook));
    observer.require(
      !needy,
      "nothing lost",
      () => `${needy.key} is ${needy.row.status}, and loses its payload`,
    );
  });
}

/** Whether the API may have no payload to show for this event. */
export function mayLackPayload({ now, world }, { row, storedAt }) {
  const keptMs = (world.scenario.payloadHours ?? Number.POSITIVE_INFINITY) * HOUR_MS;
  return row.erasedAt !== undefined || now > storedAt + keptMs - 3 * MINUTE_MS;
}

/** At rest, with no fault to leave it behind: a payload that nothing needs goes on time. */
function checkReleased(observer, item) {
  const event = observer.storedEvent(item.sk.S);
  const webhooks = event ? webhooksOf(observer, event) : [];
  // One that expired while it was outstanding never let go, and the payload then lasts as long as its event.
  const keeps = (one) => !isFinal(one.row) || isOutstanding(observer, one) || !isLive(one, observer.now);
  // A ping has nothing of the publisher's in it.
  if (!event || event.row.ping || observer.world.scenario.harsh || webhooks.some(keeps)) return;
  const keptMs = Math.max(observer.world.scenario.payloadHours, 1) * HOUR_MS;
  observer.require(
    Number(item.expiresAt.N) <= observer.now + keptMs,
    "erased",
    `The payload of ${event.id} is kept, though nothing needs it`,
  );
}

/** At rest, no item has an erased event's payload or references. Endpoints repeat the payload in their answers. */
export function checkPayloads(observer) {
  const erased = [...observer.events.keys()]
    .map((id) => observer.storedEvent(id))
    .filter((event) => event?.erasedAt !== undefined);
  for (const item of observer.world.dynamodb.table.items()) {
    const { pk, sk, data, responseBody, references } = item;
    if (pk.S[0] === "D") checkReleased(observer, item);
    for (const event of erased) {
      const isOwn = "DE".includes(pk.S[0]) && sk.S === event.id && (data ?? references);
      const repeats = responseBody && webhooksOf(observer, event).some(({ id }) => sk.S.startsWith(id));
      observer.require(
        !isOwn && !repeats,
        "erased",
        `${pk.S} ${sk.S} still has data of the erased ${event.id}`,
      );
    }
  }
}
