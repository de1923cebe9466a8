/** What an endpoint does with a request. With no `status` it never answers; `afterMs` may pass the timeout. */
const MOODS = {
  healthy: () => ({ status: 200 }),
  down: () => ({ status: 500 }),
  hanging: () => ({}),
  slow: (dice, { timeoutMs }) => ({ status: 204, afterMs: dice.between(timeoutMs / 2, timeoutMs * 1.2) }),
  overloaded: (dice) => ({ status: 429, retryAfterMs: dice.pick([2000, 45_000]) }),
  resting: () => ({ status: 503, retryAfterMs: 600_000 }),
  unavailable: () => ({ status: 503 }),
  gone: () => ({ status: 410 }),
  refusesEvents: (dice, { isPing }) => ({ status: isPing ? 200 : dice.pick([422, 500]) }),
  picky: (_dice, { isPing }) => ({ status: isPing ? 200 : 422 }),
  refusesPings: (_dice, { isPing }) => ({ status: isPing ? 400 : 200 }),
  flaky: (dice, request) =>
    MOODS[dice.pick(["healthy", "healthy", "down", "down", "hanging"])](dice, request),
};

export const MOOD_NAMES = Object.keys(MOODS);

const ORDER_MOODS = {
  refusesOneKey: (_dice, { orderingKey }) => ({ status: orderingKey === "a" ? 422 : 200 }),
};

/** Stands where the HTTP sender does. Real sockets have their own tests, in test/outbound. */
export class Receivers {
  /** By URL: a mood's name, or a function of the same shape. */
  moods = new Map();

  constructor(world) {
    this.world = world;
  }

  exchange(lambda, { url, headers, body, timeoutMs }) {
    const { dice, timeline, observer } = this.world;
    if (lambda.dead) return new Promise(() => {});
    const text = body.toString();
    const isPing = text.startsWith('{"event_type":"ping"');
    const mood = this.moods.get(url.href) ?? "healthy";
    const { orderingKey } = observer.events.get(headers["webhook-id"]) ?? {};
    const request = { timeoutMs, isPing, orderingKey, body: text, now: timeline.now };
    const {
      status,
      retryAfterMs,
      afterMs = dice.between(2, 300),
    } = (MOODS[mood] ?? ORDER_MOODS[mood] ?? mood)(dice, request);
    const answered = status !== undefined && afterMs < timeoutMs;
    const tookMs = answered ? afterMs : timeoutMs;
    observer.requested({
      lambda,
      url: url.href,
      body: text,
      isPing,
      eventId: headers["webhook-id"],
      webhookKey: headers["reknock-webhook-key"],
      number: Number(headers["reknock-attempt"]),
      sequence: Number(headers["reknock-sequence"]),
      mood,
      startedAt: timeline.now,
      endedAt: timeline.now + tookMs,
      status: answered ? status : undefined,
      retryAfterMs,
    });

    const failure = answered
      ? { code: "http_status", message: `HTTP ${status}`, retryAfterMs, responseBody: text }
      : { code: "timeout", message: "Timed out" };
    const answer = answered && status < 300 ? { status } : { status: answered ? status : undefined, failure };
    const startedAt = lambda.clock.now();
    if (this.world.strikes("crashAfter")) timeline.after(dice.between(0, tookMs), () => lambda.crash());
    if (this.world.strikes("freeze")) lambda.freeze();
    return new Promise((resolve) =>
      timeline.after(tookMs, () =>
        lambda.resume(() => resolve({ startedAt, endedAt: lambda.clock.now(), ...answer })),
      ),
    );
  }
}
