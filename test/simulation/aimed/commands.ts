// Shorthand for the parts of a scenario. Each time is the wait since the command before.

export const endpoint = (mood, retryPolicy, more = {}) => ({
  mood,
  retryPolicy,
  eventTypes: ["*"],
  verify: false,
  timeoutSeconds: 5,
  ...more,
});
export const after = (afterMs, name, fields = {}) => ({ do: name, afterMs, which: 0, ...fields });
export const publish = (afterMs, count = 1, via = "batch") =>
  after(afterMs, "publish", { type: "payment.settled", via, count });
export const keyed = (afterMs, count = 1, via = "batch", keys = ["a"]) => ({
  ...publish(afterMs, count, via),
  keys,
});
export const crash = (afterMs, name) => after(afterMs, "crash", { name });
export const wait = (afterMs) => after(afterMs, "stats");
export const times = (count, ...items) => Array.from({ length: count }, () => items).flat();
