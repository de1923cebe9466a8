/** How an endpoint is doing, and why its webhooks wait. */
export const FLOW_EN = {
  advice: {
    PACED: "Webhooks are sent in turn, oldest first. Waiting uses none of their attempts.",
    CATCHING_UP: "Your server is back. What waited for it is going out now, oldest first.",
    FAILING: "Recent attempts have failed.",
    DOWN: "Nothing is getting through, so events are held for up to 7 days. Waiting uses none of their attempts.",
    PENDING: "Events are held for up to 7 days, until this URL answers a test with 2xx.",
    ERROR: "New events are held for up to 7 days. Waiting uses none of their attempts.",
    DISABLED: "Nothing is being sent. New events are held for up to 7 days, and go out when it is enabled.",
    REFUSED: "The endpoint is still active, and events are sent as usual.",
  },
  /** Why requests are paced. */
  reasons: {
    limit: "Requests are kept within the limits in this endpoint's settings.",
    capacity:
      "Your server refused or dropped requests when we sent more at once, so we send fewer. We speed up again as it keeps up.",
    slow: "Your server often takes over 5 seconds to answer. It gets events sooner if it answers first and does slow work afterwards.",
    retry_after: "Your server asked for a pause with Retry-After, so we wait, for 5 minutes at most.",
  },
  waiting: (count: string) => `Waiting to be sent: ${count}`,
  oldest: "the oldest created",
  retrying: (count: string) => `Awaiting a retry: ${count}`,
  nextCheck: "Next check",
  automatic: "Once your server works, what is waiting goes out by itself. You need not resend it.",
  onSchedule: "Once your server works, held events go out by themselves, and retries keep to their schedule.",
  sooner: "To have it checked now, send a test event.",
  recover: "Dead-lettered webhooks are not sent again until you recover them.",
  /** Why one webhook waits: in a few words, and in full. */
  waits: {
    queued: ["Queued", "An attempt is under way, or about to start."],
    paced: [
      "Waiting its turn",
      "It is waiting its turn, because requests to this endpoint are paced. That uses none of its attempts.",
    ],
    down: [
      "Held: endpoint down",
      "Held because the endpoint is down. It goes out by itself once the endpoint is back, and uses no attempts meanwhile.",
    ],
    pending: [
      "Held: not verified",
      "Held because the endpoint's URL has not passed a test. It goes out by itself once it does.",
    ],
    disabled: [
      "Held: endpoint disabled",
      "Held because the endpoint is disabled. Nothing is tried until it is enabled, and a hold ends in failure after 7 days.",
    ],
    order: [
      "Waiting in order",
      "It goes once the earlier events with its ordering key have been delivered, or have failed for good.",
    ],
    leased: ["Polled", "Your program has it. Unless it is acknowledged in time, it comes again."],
    paused: ["Held: paused by us", "Deliveries are paused on our side. It goes out by itself afterwards."],
  },
  extraAttempt: "An extra attempt, which uses up no retry.",
  maybeSooner: "If your server is down and comes back, we also try at once.",
};
