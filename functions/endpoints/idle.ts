import { afterPoll } from "../model/idle.ts";
import type { Subscription } from "../model/subscription.ts";
import { changeSubscription } from "./change.ts";
import type { EndpointContext } from "./context.ts";

/** Puts off the deletion of a subscription that has an idle timeout. Most calls neither read nor write. */
export async function notePoll(call: EndpointContext, known: Subscription): Promise<void> {
  const now = call.clock.now();
  if (afterPoll(known, now) === known) return;
  await changeSubscription(call, known, (current) => afterPoll(current, now), { known });
}
