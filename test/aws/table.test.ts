import { expect, test } from "vitest";
import { Table } from "../../functions/store/table.ts";

const KEYS = Array.from({ length: 10 }, (_, index) => ({ pk: "a", sk: String(index) }));

/** A table so throttled that it does one item of each batch. */
function throttledTable(deadlineAt = undefined) {
  const sentAt = [];
  const clock = {
    at: 0,
    now: () => clock.at,
    sleep: async (ms) => Object.assign(clock, { at: clock.at + ms }),
  };
  async function send({ operation, input }) {
    sentAt.push(clock.at);
    if (operation === "BatchWriteItem") return { UnprocessedItems: { t: input.RequestItems.t.slice(1) } };
    const [first, ...Keys] = input.RequestItems.t.Keys;
    return { Responses: { t: [first] }, UnprocessedKeys: Keys.length > 0 ? { t: { Keys } } : {} };
  }
  return { table: new Table({ send }, "t", clock, deadlineAt), sentAt };
}

test.for(["get", "discard"])(
  "%s asks again for unprocessed keys, after ever longer waits",
  async (method) => {
    const { table, sentAt } = throttledTable();
    const results = await Promise.all(KEYS.map((key) => table[method](key)));
    expect(results).toEqual(KEYS.map((key) => (method === "get" ? key : undefined)));
    const waits = sentAt.slice(1).map((at, index) => at - sentAt[index]);
    expect(waits).toEqual([25, 50, 100, 200, 400, 800, 1000, 1000, 1000]);
  },
);

test("it stops asking when the invocation is out of time", async () => {
  const { table, sentAt } = throttledTable(100);
  await expect(Promise.all(KEYS.map((key) => table.get(key)))).rejects.toThrow("out of time");
  expect(sentAt).toEqual([0, 25, 75]);
});
