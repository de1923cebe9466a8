import { DescribeEventBusCommand, EventBridgeClient, PutEventsCommand } from "@aws-sdk/client-eventbridge";
import { isJson } from "../../model/exact-json.ts";
import { getOrMake } from "../../model/get-or-make.ts";
import { SECOND_MS } from "../../model/time.ts";
import { awsDestination, type Delivery, requireFit } from "../aws/attempt.ts";
import type { Session } from "../aws/tenant-roles.ts";

const SOURCE = "reknock";
/** EventBridge counts an entry's time as this many bytes. */
const TIME_BYTES = " ".repeat(14);
/** DescribeEventBus has a far lower quota than PutEvents, so it cannot go before each event. */
const LOOK_EVERY_MS = 30 * SECOND_MS;

interface Bus {
  client: EventBridgeClient;
  look?: { at: number; done: Promise<unknown> };
}

const buses = new WeakMap<Session, Bus>();

/** PutEvents answers for a bus that does not exist as it does for one that does, and drops the event. */
async function requireBus(bus: Bus, { targetArn, now, abortSignal }: Delivery): Promise<void> {
  if (!bus.look || now - bus.look.at >= LOOK_EVERY_MS) {
    const done = bus.client.send(new DescribeEventBusCommand({ Name: targetArn }), { abortSignal });
    bus.look = { at: now, done };
  }
  await bus.look.done.catch((error: unknown) => {
    bus.look = undefined;
    throw error;
  });
}

/** EventBridge does not keep JSON's bytes. So `body` has them as text, for the signature, and `json` is for rules. */
function detailOf({ headers, body }: Delivery): string {
  const text = body.toString();
  return `{"headers":${JSON.stringify(headers)},"body":${JSON.stringify(text)},"json":${isJson(text) ? text : null}}`;
}

export const sendToBus = awsDestination(async (delivery) => {
  const { session, targetArn, message, abortSignal } = delivery;
  const bus = getOrMake(buses, session, () => ({ client: new EventBridgeClient(session.clientConfig) }));

  const entry = { Source: SOURCE, DetailType: message.type, Detail: detailOf(delivery) };
  requireFit(...Object.values(entry), TIME_BYTES);
  await requireBus(bus, delivery);
  const command = new PutEventsCommand({
    Entries: [{ ...entry, EventBusName: targetArn, Time: new Date(message.occurredAt) }],
  });
  const { Entries: [result] = [] } = await bus.client.send(command, { abortSignal });
  if (!result?.EventId || result.ErrorCode)
    throw Object.assign(new Error(result?.ErrorMessage), { name: result?.ErrorCode ?? "NoEventId" });
});
