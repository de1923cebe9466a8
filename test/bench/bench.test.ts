import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { chart } from "../../bench/chart.ts";
import { callApi } from "../../bench/contenders/contender.ts";
import { startPlain } from "../../bench/contenders/plain.ts";
import { startReknock } from "../../bench/contenders/reknock.ts";
import { hasRedis, startSelfHosted } from "../../bench/contenders/self-hosted.ts";
import { billOf, usedBy } from "../../bench/cost/bill.ts";
import { Meter } from "../../bench/cost/meter.ts";
import { mergedTargets, withTables } from "../../bench/docs.ts";
import { seedBacklog } from "../../bench/flow/backlog.ts";
import { inScene } from "../../bench/flow/scene.ts";
import { LimitedEndpoint } from "../../bench/harness/behaviours.ts";
import { buildBundles } from "../../bench/harness/bundles.ts";
import { startCloud } from "../../bench/harness/cloud.ts";
import { publisher } from "../../bench/harness/events.ts";
import { percentile, until } from "../../bench/harness/measure.ts";
import { startReceiver } from "../../bench/harness/receiver.ts";
import { coveredMs } from "../../bench/harness/watch.ts";
import { Witness } from "../../bench/order/keyed.ts";
import { features } from "../../bench/sections/features.ts";
import { HOUR_MS } from "../../functions/model/time.ts";

beforeAll(buildBundles);

async function started(starting) {
  const thing = await starting;
  onTestFinished(() => thing.close());
  return thing;
}

describe("every contender", () => {
  it.for([
    ["Reknock", startReknock],
    ["plain serverless", startPlain],
    ["plain serverless with a queue", () => startPlain("queued")],
    ["tuned serverless", () => startPlain("tuned")],
    ["BullMQ", hasRedis && startSelfHosted],
  ])(
    "%s delivers an event that is published twice once to each endpoint",
    async ([_name, start], { skip }) => {
      skip(!start, "redis-server is not on PATH");
      const receiver = await started(startReceiver());
      const contender = await started(start());
      const ids = [];
      receiver.watch(({ id }) => ids.push(id.slice(-1)));
      await contender.addTenant("acme", [
        receiver.endpoint("a", "healthy"),
        receiver.endpoint("b", "healthy"),
      ]);
      const next = publisher("acme", 2);
      const [first, second] = [next(), next()];
      for (const request of [first, first, second]) await contender.publish(request);
      await until("the deliveries", () => ids.length >= 8);
      await contender.settled();
      expect(ids.sort().join("")).toBe("00112233");
    },
  );
});

describe("the built bundles", () => {
  it("retry through SQS and Scheduler, whose clients load on first use", async () => {
    const receiver = await started(startReceiver());
    const reknock = await started(startReknock());
    const fields = { retry_policy: [60, 1800] };
    // Pings pass, so checks stop and the runner's next timer is a long one.
    let attempts = 0;
    const url = receiver.endpoint("picky", (response, id) => {
      response.writeHead(id.startsWith("evt_") && ++attempts < 3 ? 422 : 200).end();
    });
    await reknock.subscribe("acme", url, fields);
    reknock.runWorker();
    await reknock.publish(publisher("acme")());
    await reknock.cloud.advance(HOUR_MS);
    const { data } = await reknock.admin("GET", "/v1/webhooks?tenant_key=acme");
    expect(data).toMatchObject([{ status: "sent", attempts_made: 3 }]);
  });

  it("deliver with a format, mTLS and OAuth2, and without their code for an endpoint that uses none", async () => {
    const { tables, targets } = await features(await started(startReceiver()), {
      rounds: 1,
      requests: 1,
      batches: 1,
      starts: 1,
    });
    expect(tables[0].rows).toHaveLength(4);
    expect(targets.filter(({ measure }) => measure.startsWith("Unused"))).toMatchObject([
      { met: true },
      { met: true },
    ]);
  });

  it("serve the pages that load on first use", async () => {
    const { api } = await started(startReknock());
    const get = async (path) => (await callApi(api, "", { method: "GET", path })).result;
    expect(JSON.parse((await get("/openapi.json")).body).paths).toHaveProperty(["/v1/events"]);
    expect((await get("/portal")).headers["content-type"]).toContain("text/html");
  });
});

describe("the harness", () => {
  it("refuses to skip the clock during an invocation", () =>
    inScene(async ({ reknock }) => {
      const { clock } = reknock.cloud;
      const call = reknock.admin("PUT", "/v1/tenants/acme");
      expect(() => clock.skipTo(clock.now() + HOUR_MS)).toThrow("during an invocation");
      await call;
    }));

  it("refuses an invocation that comes while a function is being closed, and closes", () =>
    inScene(async ({ reknock }) => {
      const api = reknock.startApi();
      const [closed, invoked] = [api.close(), api.invoke()];
      await expect(invoked).rejects.toThrow("has been closed");
      await closed;
    }));

  it("seeds a backlog that the runner drains, and sees each webhook end", () =>
    inScene(async ({ reknock, receiver, watch }) => {
      const setStatus = await seedBacklog(reknock, "acme", receiver.endpoint("a", "healthy"), 30);
      await setStatus("ACTIVE");
      await watch.untilEnded(30);
      expect(watch).toMatchObject({ sent: 30, deadLetters: 0, backlog: 0 });
      expect(receiver.arrivals).toBe(30);
    }));

  it("counts a webhook that waits, and one that fails for good", () =>
    inScene(async ({ reknock, receiver, watch }) => {
      await reknock.subscribe("acme", receiver.endpoint("a", "dead"), { retry_policy: [] });
      const next = publisher("acme");
      await reknock.publish(next());
      await reknock.publish(next());
      expect(watch).toMatchObject({ sent: 0, deadLetters: 1, backlog: 1 });
    }));

  it.for([
    ["refuses", [200, 200, 503]],
    ["queues", [200, 200, 200]],
  ])("has a receiver that %s what it cannot take", async ([excess, wanted]) => {
    const endpoint = new LimitedEndpoint({ places: 2, serviceMs: 1, excess });
    const statuses = wanted.map(() => 0);
    for (const index of wanted.keys()) {
      const answer = (status) => ({ end: () => statuses.splice(index, 1, status) });
      endpoint.respond({ ...answer(200), writeHead: answer }, "");
    }
    await until("the answers", () => !statuses.includes(0));
    expect(statuses).toEqual(wanted);
  });

  it.for([
    ["0:1 2:2 1:1 3:2", undefined],
    ["2:1 0:2 1:1 3:2", "2 came out of turn"],
    ["0:1 0:1 2:2 1:1 3:2", "0 came twice"],
    ["0:1 2:1 1:1 3:2", "2 has no higher sequence number"],
    ["0:1 2:2 1:1", "only 3 came"],
  ])("checks the order of the events and sequence numbers %s", ([arrivals, fault]) => {
    const witness = new Witness({ keys: 2, each: 2 }, true);
    for (const [number, sequence] of arrivals.split(" ").map((one) => one.split(":")))
      witness.see({ "webhook-id": `evt_${number}`, "reknock-sequence": sequence })();
    if (fault) expect(() => witness.verify()).toThrow(fault);
    else expect(() => witness.verify()).not.toThrow();
  });

  it("counts overlapping spans once, and gaps not at all", () => {
    expect(
      coveredMs([
        [20, 25],
        [0, 10],
        [2, 4],
        [8, 12],
      ]),
    ).toBe(17);
  });
});

describe("the bill", () => {
  it.for([
    ["Reknock", startReknock, { calls: 5, writeUnits: 5, readUnits: 3 }],
    ["plain serverless", (cloud) => startPlain("inline", cloud), { calls: 6, writeUnits: 6, readUnits: 2 }],
  ])("of %s counts a publish's units, with the index", async ([_name, start, units]) => {
    const receiver = await started(startReceiver());
    const cloud = await startCloud();
    const meter = new Meter(cloud);
    const contender = await started(start(cloud));
    await contender.addTenant("acme", [receiver.endpoint("a", "healthy")]);
    const next = publisher("acme");
    await contender.publish(next());
    const used = await usedBy({ meter, receiver, functions: [contender.api] }, () =>
      contender.publish(next()),
    );
    expect(used).toMatchObject({ ...units, invocations: 1, indexBytes: 0 });
    expect(billOf(used).Writes * 1e6).toBeCloseTo(units.writeUnits * 0.625);
  });
});

describe("the report", () => {
  it("takes percentiles by nearest rank", () => {
    const values = Array.from({ length: 200 }, (_, index) => 200 - index);
    expect([0, 50, 99, 100].map((percent) => percentile(values, percent))).toEqual([1, 100, 198, 200]);
  });

  it("replaces a page's tables and nothing else", () => {
    const page = "a\n<!-- bench:cpu -->\nold\n<!-- /bench -->\nb";
    const table = { id: "cpu", head: ["x"], rows: [["$1"]] };
    expect(withTables(page, [table])).toBe(
      "a\n<!-- bench:cpu -->\n\n| x   |\n| --- |\n| $1  |\n\n<!-- /bench -->\nb",
    );
    expect(withTables(page, [])).toBe(page);
  });

  it("keeps the targets of sections that did not run", () => {
    const target = (measure, met) => ({ measure, wanted: "1", measured: "2", met });
    const write = (page, targets) => withTables(page, [mergedTargets(page, targets)]);
    const page = write("<!-- bench:targets -->\n<!-- /bench -->", [target("a", false), target("b", false)]);
    expect(mergedTargets(page, [target("c", true), target("a", true)]).rows).toEqual([
      ["a", "1", "2", "met"],
      ["b", "1", "2", "**missed**"],
      ["c", "1", "2", "met"],
    ]);
  });

  it("draws bars in proportion, from zero", () => {
    const bars = [4, 1].map((value) => ({ name: "<a>", value, label: "" }));
    const svg = chart([{ title: "t", note: "n", bars }]);
    expect([...svg.matchAll(/class="peer".*? width="(\d+)"/g)].map(([, width]) => Number(width))).toEqual([
      400, 100,
    ]);
    expect(svg).not.toContain("<a>");
  });
});
