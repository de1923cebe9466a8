import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../support/reknock.ts";
import { answering, walk } from "./walk.ts";

const [UP, DOWN] = [answering(200), answering(503)];
const byType =
  (refused, status) =>
  (_dice, { body }) => ({ status: body.includes(refused) ? status : 200, afterMs: 50 });

test("a quiet endpoint that stays dead gets exactly its policy's attempts for a lone event, and then ERROR", () =>
  walk(async ({ endpoint, sleep, notices }) => {
    const dead = await endpoint(DOWN);
    await dead.publish();
    await sleep(DAY);
    const gaps = dead
      .events()
      .slice(1)
      .map(({ startedAt }, index) => Math.round((startedAt - dead.events()[index].endedAt) / MINUTE));
    expect(gaps).toEqual([1, 5, 15, 60, 180, 360, 720]);
    expect(notices().sort()).toEqual(["ERROR", "failed", "failing"]);
  }));

test.each([
  [1, 6 * MINUTE],
  [5, 4 * HOUR],
  [50, 6 * MINUTE],
  [50, 4 * HOUR],
])("%i events, and an outage of %i ms: all arrive within a tenth of it", (count, outageMs) =>
  walk(async ({ endpoint, sleep }) => {
    const flaky = await endpoint(DOWN);
    await flaky.publish(count);
    await sleep(outageMs);
    expect((await flaky.view()).flow === "down").toBe(count >= 20);
    flaky.setMood(UP);
    expect(await flaky.drain()).toBeLessThan(Math.min(outageMs / 10, 5 * MINUTE) + 3 * SECOND);
    await sleep(SECOND);
    expect(await flaky.view()).toMatchObject({
      flow: "direct",
      status: "ACTIVE",
      last_error: null,
      next_check_at: null,
    });
    expect(flaky.count("sent")).toBe(count);
  }),
);

test("a busy endpoint's outage uses up few attempts, and what was held goes out oldest first", () =>
  walk(async ({ endpoint, sleep }) => {
    const busy = await endpoint(DOWN);
    await busy.stream({ everyMs: 500, forMs: 10 * MINUTE });
    expect(busy.events().length).toBeLessThan(100);
    const failures = busy.events().length;
    busy.setMood(UP);
    await sleep(65 * SECOND);
    const [_probe, ...sent] = busy
      .events()
      .slice(failures)
      .map(({ eventId }) => Number(eventId.split("-")[1]));
    expect(busy.count("sent")).toBe(1200);
    expect(sent).toEqual(sent.toSorted((a, b) => a - b));
  }));

test.each([500, 503])(
  "after a 45 s blip of %i, a busy endpoint has everything within seconds, and nobody is told",
  (status) =>
    walk(async ({ endpoint, notices, sleep }) => {
      const busy = await endpoint(answering(status));
      await busy.stream({ everyMs: 200, forMs: 45 * SECOND });
      busy.setMood(UP);
      await busy.stream({ everyMs: 200, forMs: 6 * SECOND });
      await sleep(SECOND);
      expect([busy.count("sent"), notices()]).toEqual([255, []]);
      expect(busy.rows().filter(({ success }) => success.trigger === "catch_up").length).toBeGreaterThan(10);
    }),
);

test("with catch_up off, retries keep to their schedule", () =>
  walk(async ({ endpoint, sleep }) => {
    const strict = await endpoint(DOWN, { catchUp: false });
    await strict.publish(5);
    await sleep(2 * MINUTE);
    strict.setMood(UP);
    await sleep(MINUTE);
    expect([strict.count("sent"), strict.count("pending_shipment")]).toEqual([1, 4]);
    await sleep(4 * MINUTE);
    expect(strict.count("sent")).toBe(5);
  }));

test.each([401, 400])(
  "a wrong secret, answered with %i, loses nothing however long it takes to mend",
  (status) =>
    walk(async ({ endpoint, sleep, notices }) => {
      const wrong = await endpoint(answering(status));
      await wrong.stream({ everyMs: 2 * SECOND, forMs: 5 * MINUTE });
      expect(await wrong.view()).toMatchObject({ flow: "down", last_error: `HTTP ${status}` });
      await sleep(DAY);
      wrong.setMood(UP);
      await sleep(5 * MINUTE + 5 * SECOND);
      expect([wrong.count("sent"), notices()]).toEqual([150, ["failing", "ERROR", "ACTIVE"]]);
    }),
);

test("an endpoint whose pings pass and whose events fail stays down, with one notice of each kind", () =>
  walk(async ({ endpoint, sleep, notices }) => {
    const broken = await endpoint((_dice, { isPing }) => ({ status: isPing ? 200 : 500, afterMs: 50 }));
    await broken.publish(40);
    await sleep(2 * DAY);
    expect([broken.count("on_queue"), notices()]).toEqual([40, ["failing", "ERROR"]]);
    expect(broken.pings().length).toBeLessThanOrEqual(3);
  }));

test("a quiet endpoint that refuses one event and every ping gets the next events within minutes", () =>
  walk(async ({ endpoint, sleep }) => {
    const fussy = await endpoint((_dice, { isPing, body }) => ({
      status: isPing || body.includes(".bad") ? 500 : 200,
    }));
    await fussy.publish(1, "bad");
    await sleep(DAY);
    expect((await fussy.view()).status).toBe("ERROR");
    await fussy.publish(5);
    expect(await fussy.drain()).toBeLessThan(5 * MINUTE + 5 * SECOND);
    expect(fussy.count("sent")).toBe(5);
  }));

test("an endpoint that flaps every two minutes gets everything, and a bad event gets few extra attempts", () =>
  walk(async ({ endpoint, sleep }) => {
    const up = byType(".bad", 500);
    const flapping = await endpoint(up);
    await flapping.publish(1, "bad");
    for (let round = 0; round < 20; round++) {
      flapping.setMood(round % 2 === 0 ? DOWN : up);
      await flapping.stream({ everyMs: 4 * SECOND, forMs: 2 * MINUTE });
    }
    await sleep(10 * SECOND);
    expect(flapping.count("sent")).toBe(600);
    expect(flapping.rows()[0].extras).toBeLessThanOrEqual(20);
    expect(flapping.events().length / 600).toBeLessThan(1.6);
  }));

test("a backfill of a type that is refused with 422 holds nothing else up", () =>
  walk(async ({ endpoint, sleep, notices }) => {
    const picky = await endpoint(byType(".old", 422));
    await picky.publish(500, "old");
    await sleep(10 * MINUTE);
    await picky.publish();
    expect([picky.count("sent"), notices(), picky.events().length]).toEqual([1, [], 3 * 500 + 1]);
  }));

test("a backfill of a type that fails with 500 delays other types by one check, and its catch-up stops", () =>
  walk(async ({ endpoint, sleep }) => {
    const picky = await endpoint(byType(".old", 500));
    await picky.publish(500, "old");
    await sleep(40 * SECOND);
    await picky.publish();
    await sleep(5 * SECOND);
    expect(picky.events()).toHaveLength(500 + 1 + 20);
    await sleep(10 * MINUTE);
    expect((await picky.view()).flow).toBe("down");
    await picky.publish(3);
    await sleep(70 * SECOND);
    expect(picky.count("sent")).toBe(4);
  }));

test("a webhook that was waiting before its endpoint was disabled fails when that hold is seven days old", () =>
  walk(async ({ endpoint, sleep }) => {
    const paused = await endpoint(() => ({ status: 429, retryAfterMs: 5 * MINUTE }));
    await paused.publish();
    await paused.publish();
    await sleep(2 * MINUTE);
    await paused.setStatus("DISABLED");
    await sleep(7 * DAY - MINUTE);
    expect(paused.count("failed")).toBe(0);
    await sleep(MINUTE + 2 * SECOND);
    expect(paused.rows()[1].failureReason).toBe("held_too_long");
  }));

test("ten days down: what waited seven days is a dead letter, and the rest arrives by itself", () =>
  walk(async ({ endpoint, sleep, notices }) => {
    const dead = await endpoint(DOWN);
    await dead.publish(30);
    await dead.stream({ everyMs: DAY, forMs: 10 * DAY - HOUR });
    await sleep(HOUR);
    expect([dead.count("failed"), dead.count("on_queue")]).toEqual([34, 6]);
    expect(new Set(dead.rows().map(({ failureReason }) => failureReason))).toEqual(
      new Set(["held_too_long", undefined]),
    );
    dead.setMood(UP);
    expect(await dead.drain()).toBeLessThan(5 * MINUTE + 3 * SECOND);
    expect([dead.count("sent"), notices().filter((type) => type !== "failed")]).toEqual([
      6,
      ["failing", "ERROR", "ACTIVE"],
    ]);
  }));
