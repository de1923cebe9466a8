import { expect, test } from "vitest";
import { createTenant } from "../support/api.ts";
import { eventually, startDevServer } from "../support/dev-server.ts";
import { expectAllDelivered, FULL, PERSISTENT, startFlakyReceiver, startPublishers } from "./traffic.ts";

const { kills, events } = FULL ? { kills: 50, events: 20_000 } : { kills: 3, events: 200 };

test(`no acknowledged event is lost when the server is killed ${kills} times under load`, async () => {
  let server = await startDevServer();
  const receiver = await startFlakyReceiver();
  const subscription = await (await createTenant(server.url, "acme")).subscribe(receiver, PERSISTENT);
  const traffic = startPublishers({ urlOf: () => server.url, count: 9 });

  for (let kill = 1; kill <= kills; kill++) {
    const dueAfter = Math.max((events * kill) / (kills + 1), traffic.acknowledged.size + 1);
    await eventually(() => traffic.acknowledged.size >= dueAfter);
    await server.kill();
    server = await startDevServer({ data: server.data });
  }
  traffic.goesOn = () => traffic.acknowledged.size < events;
  await traffic.done;

  const result = await expectAllDelivered({ url: server.url, subscription, receiver, ...traffic });
  expect(traffic.statuses.filter((status) => status === "no answer").length).toBeGreaterThanOrEqual(kills);
  if (FULL) console.log({ kills, ...result });
}, 1_800_000);
