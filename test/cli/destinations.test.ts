import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { keepingOrder } from "../../cli/bulk/in-order.ts";
import { idsOf, startPolling } from "../poll/scene.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { cliWith } from "./support.ts";

async function start(fields = {}, options = {}) {
  const scene = await startPolling(fields, options);
  return { ...scene, cli: cliWith({ REKNOCK_URL: scene.reknock.url, REKNOCK_TOKEN: ADMIN_TOKEN }) };
}

test("only the events whose key is under way wait, and none overtakes a failure", async () => {
  const requests = [];
  const send = keepingOrder(
    (entries) =>
      new Promise((resolve, reject) => {
        requests.push({
          numbers: entries.map(({ number }) => number),
          succeed: () => resolve(entries),
          reject,
        });
      }),
  );
  let number = 0;
  const batch = (...keys) =>
    send(keys.map((ordering_key) => ({ number: ++number, event: { tenant_key: "acme", ordering_key } })));
  const sent = async () => nextTurn().then(() => requests.map(({ numbers }) => numbers));
  const results = Promise.allSettled([batch("a", undefined), batch("a", "b", undefined), batch("b")]);
  expect(await sent()).toEqual([
    [1, 2],
    [4, 5],
  ]);
  requests[0].succeed();
  requests[1].reject(new Error("down"));
  expect((await sent()).slice(2)).toEqual([[3]]);
  requests[2].succeed();
  expect((await results).map(({ status }) => status)).toEqual(["fulfilled", "rejected", "rejected"]);
  await expect(batch("b")).rejects.toThrow("down");
  expect(requests).toHaveLength(3);
});

test("a file keeps each key's order at full concurrency, through a batch that is retried", async () => {
  const { reknock, cli, poll, ack } = await start({ ordered: true });
  // The first and last of each batch share a key, and the others match no subscription.
  const isKeyed = (n) => n % 100 === 0 || n % 100 === 99;
  const numbers = Array.from({ length: 201 }, (_, n) => n);
  await reknock.tenant("quiet");
  const eventOf = (n) => ({
    tenant_key: isKeyed(n) ? "acme" : "quiet",
    event_id: `e${n}`,
    event_type: "paid",
    event_data: n,
    ordering_key: isKeyed(n) ? 7 : undefined,
  });
  cli.write("events.jsonl", numbers.map((n) => JSON.stringify(eventOf(n))).join("\n"));
  let failures = 0;
  reknock.aws.intercept = (call, send) =>
    call.input.Item?.sk.S === "e99" && failures++ === 0 ? Promise.reject(new Error("unreachable")) : send();
  expect((await cli("publish events.jsonl --concurrency 8")).stdout).toContain("Published 201 events");
  expect(failures).toBeGreaterThan(1);
  expect((await cli("list -t acme")).stdout).toMatch(/e99 .*waiting for [\da-f-]{36}/);
  for (const n of numbers.filter(isKeyed)) {
    const polled = await poll();
    expect(idsOf(polled)).toEqual([`e${n}`]);
    await ack(polled);
  }
});

test("a poll subscription is made with flags, and its export imports with no change", async () => {
  const { admin, cli } = await start();
  await admin.put("/v1/event-types/payment.settled", { description: "Settled", example: {} });
  const flags = "--type Poll --ordered --accepts-examples --external-id q";
  const created = await cli.json(`subscriptions create -t acme ${flags}`);
  expect(created).toMatchObject({ type: "poll", ordered: true, accepts_examples: true });
  expect(
    await cli.json(`subscriptions test ${created.subscription_key} -t acme --event-type payment.settled`),
  ).toMatchObject({ is_example: true });
  for (const format of ["csv", "jsonl"]) {
    const input = (await cli(`subscriptions export --secrets --format ${format}`)).stdout;
    const imported = await cli("subscriptions import -", { input });
    expect(imported.stdout, imported.stderr).toContain("unchanged 2, refused 0");
  }
});

test("rows with no URL are matched by their type or target, and never to a listener's subscription", async () => {
  const { cli } = await start({ idle_timeout_seconds: 120 }, { awsDestinations: true });
  const arns = "arn:aws:sqs:us-east-1:123456789012:hooks,arn:aws:iam::123456789012:role/hooks";
  cli.write("rows.csv", `Type,Target ARN,Role ARN,Ordered\nPOLL,,,yes\nsqs,${arns},no\n`);
  const first = await cli("subscriptions import rows.csv -t acme --dry-run");
  expect(first.stdout, first.stderr).toContain("would create 2, update 0");
});
