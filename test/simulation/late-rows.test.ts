import { expect, test } from "vitest";
import { Observer } from "./checks/observer.ts";
import { scenarioOf } from "./scenario.ts";
import { Users } from "./users.ts";
import { loadProduct, MINIATURE } from "./world/product.ts";
import { World, warmUp } from "./world/world.ts";

test("totals count a webhook that is stored 90 seconds after its id was chosen", async () => {
  const scenario = { ...scenarioOf(1), harsh: true, realSdk: false, skewMs: 0, indexLagMs: 0 };
  const warm = await warmUp(await loadProduct(MINIATURE));
  const world = new World(await warm(), scenario);
  const observer = new Observer(world);
  const users = new Users(world);
  const { dynamodb, timeline } = world;
  const landVeryLate = (input) => {
    if (!input.Item.pk.S.startsWith("W#")) return dynamodb.PutItem(input);
    world.services.dynamodb = dynamodb;
    const { caller } = world.network;
    caller.crash();
    timeline.after(90_000, () => {
      world.network.caller = caller;
      dynamodb.PutItem(input);
    });
    return {};
  };

  const story = async () => {
    await users.createTenant("acme");
    await users.subscribe({ mood: "healthy", eventTypes: ["*"], verify: false, retryPolicy: [] });
    world.services.dynamodb = {
      PutItem: landVeryLate,
      GetItem: (input) => dynamodb.GetItem(input),
      BatchGetItem: (input) => dynamodb.BatchGetItem(input),
    };
    await world.request("POST", "/v1/events", {
      body: { tenant_key: "acme", event_type: "late", event_data: 0 },
    });
    await users.publish({ type: "prompt", via: "batch", count: 4 });
    await timeline.sleep(85_000);
    await users.list({});
    await timeline.sleep(10_000);
    const { body } = await world.request("GET", "/v1/webhooks?tenant_key=acme");
    expect(body.pagination.total_rows).toBe(5);
  };
  await timeline.play(story());
  expect(observer.violation).toBeUndefined();
});
