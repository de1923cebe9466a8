import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { TIMEOUT_SECONDS } from "../../functions/config/timeouts.ts";
import { sweeperHandler } from "../../functions/handlers/sweeper.ts";
import { duePartition } from "../../functions/store/keys.ts";

const DAY = 86_400_000;
const EVERY_TIMER = { horizonSeconds: (8 * DAY) / 1000 };
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

beforeEach(() => void vi.useFakeTimers({ loopLimit: 100_000 }));
afterEach(() => void vi.useRealTimers());

/** The sweeper over `count` items that fall due tomorrow, with a Scheduler that takes `perSecond` calls. */
function restoredTable(count, perSecond) {
  const items = Array.from({ length: count }, (_, index) => ({
    pk: { S: "J#tenant" },
    sk: { S: `job-${index}` },
    dueAt: { N: String(Date.now() + DAY + index) },
    due_pk: { S: duePartition(index.toString(16)) },
  }));
  const query = async ({ input: { ExpressionAttributeValues: values } }) => ({
    Items: items.filter(
      ({ due_pk, dueAt }) => due_pk.S === values[":partition"].S && +dueAt.N >= +values[":from"].N,
    ),
  });
  const scheduler = { names: new Set(), acceptedAt: [], throttled: 0, perSecond };
  async function createSchedule({ Name }) {
    await sleep(20);
    const refuse = (name, httpStatusCode) =>
      Object.assign(new Error(name), { name, $metadata: { httpStatusCode } });
    if (scheduler.perSecond === 0 || scheduler.acceptedAt.at(-scheduler.perSecond) > Date.now() - 1000) {
      scheduler.throttled++;
      throw refuse("ThrottlingException", 429);
    }
    scheduler.acceptedAt.push(Date.now());
    if (scheduler.names.has(Name)) throw refuse("ConflictException", 409);
    scheduler.names.add(Name);
  }
  const handler = sweeperHandler({
    config: { env: {} },
    clock: { now: () => Date.now(), sleep },
    aws: {
      dynamodb: { send: query },
      scheduler: async () => ({ client: { send: createSchedule }, sdk: { CreateScheduleCommand: Object } }),
    },
    writeLog() {},
  });
  async function sweep(request) {
    const startedAt = Date.now();
    const timeoutMs = TIMEOUT_SECONDS.sweeper * 1000;
    const running = handler(request, { getRemainingTimeInMillis: () => timeoutMs });
    await Promise.all([running, vi.runAllTimersAsync()]);
    expect(Date.now() - startedAt).toBeLessThan(timeoutMs);
    return running;
  }
  return { scheduler, sweep };
}

test("5,000 long timers are armed in one sweep, within Scheduler's 250 a second", async () => {
  const { scheduler, sweep } = restoredTable(5000, 250);
  expect(await sweep(EVERY_TIMER)).toEqual({ armed: 5000 });
  expect([scheduler.names.size, scheduler.throttled]).toEqual([5000, 0]);
});

test("it finishes when others use most of the quota", async () => {
  const { scheduler, sweep } = restoredTable(2000, 40);
  expect(await sweep(EVERY_TIMER)).toEqual({ armed: 2000 });
  expect(scheduler.names.size).toBe(2000);
});

test.for([0, 2])("at %d a second it runs out of time, and its cursor leaves none out", async (perSecond) => {
  const { scheduler, sweep } = restoredTable(1000, perSecond);
  const { resumeFrom } = await sweep(EVERY_TIMER);
  expect(resumeFrom).toBeDefined();
  scheduler.perSecond = 250;
  expect((await sweep({ ...EVERY_TIMER, resumeFrom })).resumeFrom).toBeUndefined();
  expect(scheduler.names.size).toBe(1000);
});
