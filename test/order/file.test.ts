import { expect, test } from "vitest";
import { startCliScene } from "../cli/support.ts";
import { MINUTE } from "../support/reknock.ts";

const line = (fields) => JSON.stringify({ tenant_key: "acme", event_type: "paid", event_data: 1, ...fields });

test("a file at full concurrency arrives in order at a receiver that fails at random", async () => {
  const { cli, reknock, receiver } = await startCliScene({
    subscription: { ordered: true, retry_policy: Array(10).fill(5) },
  });
  let state = 1;
  receiver.answer = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state % 10 === 0 ? 500 : 200;
  };
  const ids = Array.from({ length: 110 }, (_, index) => `e${index}`);
  const keyOf = (id) => id.slice(1) % 5;
  cli.write(
    "events.jsonl",
    ids.map((event_id) => line({ event_id, ordering_key: keyOf(event_id) })).join("\n"),
  );
  expect((await cli("publish events.jsonl --concurrency 64")).code).toBe(0);
  await reknock.advance(2 * MINUTE);
  const byKey = (all) => all.toSorted((a, b) => keyOf(a) - keyOf(b));
  const accepted = receiver.events.filter(({ status }) => status === 200).map(({ id }) => id);
  expect(receiver.events.length).toBeGreaterThan(ids.length);
  expect(byKey(accepted)).toEqual(byKey(ids));
});
