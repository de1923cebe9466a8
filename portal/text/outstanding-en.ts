import type { Count } from "../format.ts";

/** Whether anything is missing. */
export const OUTSTANDING_EN = {
  checking: "Looking for missing events…",
  none: "Everything has been delivered",
  butCancelled: "That is apart from the events that we cancelled.",
  unknown: "We cannot tell right now whether anything is missing.",
  some: ([count, one]: Count) => `${count} ${one ? "event is" : "events are"} outstanding`,
  failed: ([count, one]: Count) =>
    `${count} failed, and ${one ? "is" : "are"} not tried again until you ask.`,
  recovering: ([count, one]: Count) => `${count} failed, and ${one ? "is" : "are"} being recovered.`,
  waiting: ([count, one]: Count) => `${count} ${one ? "is" : "are"} waiting.`,
  outlook: {
    free: "What waits goes out by itself.",
    polled: "What waits for a polling endpoint stays until your program polls and acknowledges it.",
    down: "An endpoint is down or not verified. What waits for it goes out by itself once it works.",
    disabled: "An endpoint is disabled. What waits for it goes out only once it is enabled.",
    paused: "Nothing goes out until our pause ends.",
  },
  replaysWait: {
    down: "What you send to an endpoint that is down waits until it works.",
    disabled: "What you send to a disabled endpoint waits until it is enabled.",
    paused: "What you send now waits until our pause ends.",
  },
  passOn: "This link cannot send anything, so tell someone whose link can.",
  send: ([count, one]: Count) => `Send ${count} failed ${one ? "event" : "events"}`,
  which: "See which",
  filter: "Outstanding",
  list: "Outstanding events",
  emptyList: "Nothing is outstanding",
  emptyListHelp: "An event is listed here until it is delivered or cancelled.",
  paused: "We have paused your deliveries",
  pausedHelp:
    "Nothing is lost: events are held, and go out by themselves afterwards. Only we can end the pause.",
  pausedUntil: "It ends",
};
