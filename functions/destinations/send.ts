import { once } from "../async/once.ts";
import { type SubscriptionType, typeOf } from "../model/destination.ts";
import { isOurFault, type Outcome } from "../model/outcome.ts";
import type { Destination, DestinationContext } from "./context.ts";
import { sendToUrl } from "./http/signed-request.ts";
import type { WebhookRequest } from "./signed-message.ts";

/** A process loads an AWS service's code when it first sends to it. */
const DESTINATIONS: Record<Exclude<SubscriptionType, "poll">, () => Destination | Promise<Destination>> = {
  http: () => sendToUrl,
  sqs: once(async () => (await import("./sqs/send.ts")).sendToQueue),
  eventbridge: once(async () => (await import("./eventbridge/send.ts")).sendToBus),
};

/** One attempt, or one ping. Its callers do not know which type of destination they serve. */
export async function sendWebhook(call: DestinationContext, request: WebhookRequest): Promise<Outcome> {
  const { subscription, format } = request;
  const type = typeOf(subscription);
  if (type === "poll") throw new Error("Nothing is sent to a poll subscription");
  const outcome = await (await DESTINATIONS[type]())(call, request);
  if (isOurFault(outcome))
    call.telemetry.fault(type === "http" ? "egress proxy" : "assume role", outcome.failure?.message);
  return { ...outcome, urlVersion: subscription.urlVersion, pingsOff: !format.pings || undefined };
}
