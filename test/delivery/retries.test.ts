import { Webhook as Verifier } from "standardwebhooks";
import { describe, expect, test, vi } from "vitest";
import { DAY, HOUR, MINUTE, SECOND, startScene } from "../support/reknock.ts";

const gapsOf = ({ events }) => events.slice(1).map((request, index) => request.at - events[index].at);

describe("retry schedules", () => {
  test.each([
    ["standard", [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR]],
    ["fast", [30 * SECOND, 2 * MINUTE, 10 * MINUTE, 30 * MINUTE, 2 * HOUR]],
    ["extended", [0, 5 * SECOND, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 10 * HOUR]],
    [
      [1, 900, 901, 86_400],
      [SECOND, 900 * SECOND, 901 * SECOND, DAY],
    ],
    [
      [1, 1],
      [SECOND, SECOND],
    ],
    [[], []],
  ])("%j is walked to its last attempt and ends as a dead letter", async (retry_policy, gaps) => {
    const { reknock, tenant, receiver, publishOne } = await startScene({
      answer: () => 403,
      subscription: { retry_policy },
    });
    const webhook = await publishOne();
    await reknock.advance(gaps.reduce((sum, gap) => sum + gap, MINUTE));

    const lateness = gapsOf(receiver).map((gap, index) => gap - gaps[index]);
    expect(lateness).toHaveLength(gaps.length);
    expect(lateness.filter((ms) => ms < 0 || ms >= SECOND)).toEqual([]);
    expect(new Set(receiver.events.map(({ body, id }) => id + body)).size).toBe(1);
    expect(receiver.events.map(({ attempt }) => attempt)).toEqual([1, ...gaps.map((_, index) => index + 2)]);
    expect(await tenant.webhook(webhook)).toMatchObject({
      status: "failed",
      failure_reason: "exhausted",
      number_of_attempts: gaps.length + 1,
      attempts_made: gaps.length + 1,
      next_attempt_at: null,
      last_error: "HTTP 403",
    });
    expect(await tenant.attempts(webhook)).toHaveLength(gaps.length + 1);
  });

  test("a gap counts from the end of the failed attempt", async () => {
    const { reknock, receiver, publishOne } = await startScene();
    const startedAt = reknock.clock.at;
    receiver.answer = () => {
      reknock.clock.at += 7 * SECOND;
      return 500;
    };
    expect((await publishOne()).next_attempt_at).toBe(
      new Date(startedAt + 67 * SECOND).toISOString().slice(0, 19),
    );
  });

  test("each attempt is signed at the moment it is sent, and the log shows them all", async () => {
    const { reknock, tenant, receiver, subscription, publishOne } = await startScene({
      answer: ({ attempt }, response) => (attempt < 5 ? void response.writeHead(503).end("busy") : 204),
    });
    const webhook = await publishOne();
    await reknock.advance(2 * HOUR);

    for (const { at, body, headers } of receiver.events) {
      vi.setSystemTime(at);
      expect(new Verifier(subscription.secret).verify(body, headers)).toMatchObject({
        event_type: "payment.settled",
      });
    }
    vi.useRealTimers();
    expect(await tenant.webhook(webhook)).toMatchObject({
      status: "sent",
      number_of_attempts: 4,
      attempts_made: 5,
    });
    const attempts = await tenant.attempts(webhook);
    expect(
      attempts.map(({ number, trigger, response_status, response_body, error }) => [
        number,
        trigger,
        response_status,
        response_body,
        error,
      ]),
    ).toEqual([
      [1, "publish", 503, "busy", "HTTP 503"],
      [2, "retry", 503, "busy", "HTTP 503"],
      [3, "retry", 503, "busy", "HTTP 503"],
      [4, "retry", 503, "busy", "HTTP 503"],
      [5, "retry", 204, null, null],
    ]);
  });
});

describe("timers are only hints", () => {
  test("with every timer dropped, the sweep alone delivers everything", async () => {
    const { reknock, tenant, receiver } = await startScene({
      answer: ({ attempt }) => (attempt < 5 ? 500 : 200),
    });
    await tenant.publishMany(5);
    await tenant.publishMany(5, undefined, { headers: { prefer: "respond-async" } });
    for (let sweeps = 0; sweeps < 20; sweeps++) {
      reknock.dropTimers();
      await reknock.advance(5 * MINUTE);
      await reknock.sweep();
    }
    expect(await tenant.count("status=sent")).toBe(10);
    expect(receiver.events).toHaveLength(50);
  });

  test("timers that are doubled and early send nothing twice and nothing early", async () => {
    const { reknock, receiver, publishOne } = await startScene({
      answer: () => 500,
      subscription: { retry_policy: [10, 10] },
    });
    await publishOne();
    const { timers } = reknock.standIns.queues;
    const [{ body }] = timers.messages;
    for (const delaySeconds of [0, 3, 10, 10, 11]) timers.send(body, delaySeconds);
    await reknock.advance(MINUTE);
    expect(gapsOf(receiver)).toEqual([10 * SECOND, 10 * SECOND]);
  });

  test("a sweep arms only what is due, unless it is given a horizon", async () => {
    const { reknock, receiver, publishOne } = await startScene({
      answer: () => 500,
      subscription: { retry_policy: [7200] },
    });
    await publishOne();
    await reknock.advance();
    reknock.dropTimers();
    expect(await reknock.sweep()).toEqual({ armed: 0 });
    expect(await reknock.sweep({ horizonSeconds: 8 * 86_400 })).toEqual({ armed: 1 });
    await reknock.advance(2 * HOUR + SECOND);
    expect(receiver.events).toHaveLength(2);
  });

  test("an attempt whose outcome could not be stored is repeated, and does not count", async () => {
    const { reknock, tenant, receiver, publishOne } = await startScene({
      subscription: { retry_policy: [] },
    });
    const mend = reknock.aws.breakWhen(({ input }) => input.Item?.status?.S === "sent");
    const webhook = await publishOne();
    expect(webhook.status).toBe("on_queue");
    mend();
    await reknock.advance(MINUTE);
    expect(receiver.events.map(({ attempt }) => attempt)).toEqual([1, 1]);
    expect(await tenant.webhook(webhook)).toMatchObject({ status: "sent", attempts_made: 1 });
  });
});
