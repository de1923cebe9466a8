import { ScanCommand } from "@aws-sdk/client-dynamodb";
import { describe, expect, test } from "vitest";
import { ReknockClient } from "../../client/index.ts";
import { MINUTE, startScene } from "../support/reknock.ts";

const SUBSCRIPTIONS = "/v1/webhook-subscriptions";
const ifMatch = (tag) => ({ headers: { "if-match": tag } });
const isPutOf = (prefix) => (call) => call.operation === "PutItem" && call.input.Item.pk.S.startsWith(prefix);

describe("a version", () => {
  test("is the ETag, and changes with each setting and with nothing else", async () => {
    const { reknock, tenant, receiver } = await startScene({ answer: () => 500 });
    const created = await tenant.post(SUBSCRIPTIONS, { url: receiver.url, verify: false, retry_policy: [] });
    const path = `${SUBSCRIPTIONS}/${created.body.subscription_key}`;
    await tenant.publish();
    await tenant.post(`${path}/secret/rotate`);
    await reknock.advance(MINUTE);
    const read = await tenant.get(path);
    expect(read.body).toMatchObject({ status: "ERROR", version: created.body.version });

    const answers = [created, read];
    const changes = [
      { url: `${receiver.url}/2` },
      { url: `${receiver.url.replace("//", "//:pw@")}/2` },
      { description: "d" },
      { event_types: ["a"] },
      { filter: { a: [1] } },
      { retry_policy: "fast" },
      { timeout_seconds: 3 },
      { rate_limit: 5 },
      { max_concurrency: 5 },
      { catch_up: false },
      { headers: { a: "1" } },
      { headers: { a: "2" } },
      { status: "DISABLED" },
    ];
    for (const change of changes) {
      const changed = await tenant.patch(path, change, ifMatch(answers.at(-1).headers.get("etag")));
      answers.push(changed, await tenant.patch(path, change));
    }
    for (const { headers, body } of answers) expect(headers.get("etag")).toBe(`"${body.version}"`);
    expect(new Set(answers.map(({ body }) => body.version)).size).toBe(changes.length + 1);
  });

  test("that is stale stops a change and a deletion", async () => {
    const { tenant, subscription } = await startScene();
    const theirs = (await tenant.patch(subscription.path, { headers: { a: "1" } })).body;
    const stale = ifMatch(`"${subscription.version}"`);
    for (const answer of [
      await tenant.patch(subscription.path, { headers: { b: "2" }, event_types: ["b"] }, stale),
      await tenant.patch(subscription.path, { description: "d" }, ifMatch("")),
      await tenant.delete(subscription.path, stale),
    ])
      expect([answer.status, answer.body.code]).toEqual([412, "OWB0000120"]);
    expect((await tenant.get(subscription.path)).body).toEqual(theirs);
    for (const tag of ["*", theirs.version, `W/"${theirs.version}"`, `"other", "${theirs.version}"`])
      expect((await tenant.patch(subscription.path, {}, ifMatch(tag))).status).toBe(200);
  });

  test("lets one of several changes through, also from the client", async () => {
    const { reknock, tenant, subscription } = await startScene();
    const client = new ReknockClient({ url: reknock.url, token: tenant.token });
    const { subscription_key, version } = subscription;
    const results = await Promise.allSettled(
      ["a", "b", "c", "d"].map((type) =>
        client.updateSubscription({ subscription_key, event_types: [type] }, { ifMatch: version }),
      ),
    );
    expect(results.map(({ reason }) => reason?.status ?? 200).sort()).toEqual([200, 412, 412, 412]);
    const [type] = results.find(({ value }) => value).value.event_types;
    for (const event_type of ["a", "b", "c", "d"])
      expect((await tenant.publish({ event_type })).webhooks).toHaveLength(event_type === type ? 1 : 0);
  });
});

describe("a new URL", () => {
  test("is pinged within the request", async () => {
    const { reknock, tenant, subscription } = await startScene();
    for (const [answer, status] of [
      [401, "PENDING"],
      [200, "ACTIVE"],
    ]) {
      const moved = await reknock.receiver(() => answer);
      expect((await tenant.patch(subscription.path, { url: moved.url })).body.status).toBe(status);
      await tenant.patch(subscription.path, { url: moved.url, description: "the same URL" });
      expect(moved.pings).toHaveLength(1);
    }
    const trusted = await reknock.receiver();
    expect((await tenant.patch(subscription.path, { url: trusted.url, verify: false })).body.status).toBe(
      "ACTIVE",
    );
    expect(trusted.requests).toEqual([]);
  });

  const [DISABLE, ENABLE] = [{ status: "DISABLED" }, { status: "ACTIVE" }];
  test.for([
    ["while disabled", (url) => [DISABLE, { url }, { description: "d", verify: false }, ENABLE]],
    ["with the disabling", (url) => [{ url, ...DISABLE }, ENABLE]],
    ["with the enabling", (url) => [DISABLE, { url, ...ENABLE }]],
    ["before the disabling", (url) => [{ url }, DISABLE, ENABLE]],
  ])("that is saved %s gets no event until it has answered a ping", async ([, stepsOf]) => {
    const { reknock, tenant, subscription } = await startScene();
    const moved = await reknock.receiver(() => 404);
    for (const step of stepsOf(moved.url)) await tenant.patch(subscription.path, step);
    expect([await tenant.statusOf(subscription), moved.pings.length > 0]).toEqual(["PENDING", true]);
    await tenant.publish();
    await reknock.advance(MINUTE);
    expect(moved.events).toEqual([]);
    moved.answerWith(200);
    await reknock.advance(10 * MINUTE);
    expect(moved.events).toHaveLength(1);
  });

  test("needs no ping after a disabling if verification is off", async () => {
    const { reknock, tenant, subscription } = await startScene();
    const { url, requests } = await reknock.receiver(() => 404);
    for (const steps of [
      [DISABLE, { url, verify: false }, ENABLE],
      [DISABLE, { url: `${url}/2` }, { ...ENABLE, verify: false }],
    ]) {
      for (const step of steps) await tenant.patch(subscription.path, step);
      expect([await tenant.statusOf(subscription), requests]).toEqual(["ACTIVE", []]);
    }
  });
});

test.for([0, 1, 2, 3, 4])(
  "a change is whole or nothing when storage fails after %i writes",
  async (writes) => {
    const { reknock, tenant, receiver, subscription } = await startScene({
      subscription: { event_types: ["old"] },
    });
    const moved = await reknock.receiver();
    let left = writes;
    const mend = reknock.aws.breakWhen(({ operation }) => operation === "PutItem" && left-- <= 0);
    const change = { url: moved.url, event_types: ["new"], filter: { n: [1] } };
    const { status } = await tenant.patch(subscription.path, { ...change, verify: false });
    mend();
    expect(status).toBe(writes < 3 ? 503 : 200);

    const [shown, target, type] =
      status === 200
        ? [change, moved, "new"]
        : [{ url: receiver.url, event_types: ["old"], filter: null }, receiver, "old"];
    for (const wait of [0, 2 * MINUTE]) {
      await reknock.advance(wait);
      expect((await tenant.get(subscription.path)).body).toMatchObject(shown);
      for (const event_type of ["old", "new"]) await tenant.publish({ event_type });
    }
    expect(target.events.map(({ body }) => JSON.parse(body).event_type)).toEqual([type, type]);
    expect(receiver.events.length + moved.events.length).toBe(2);

    reknock.aws.reset();
    await tenant.publish({ event_type: "unwanted" });
    // The tenant alone is read. The event is stored, and listed as unmatched.
    expect(reknock.aws.calls.map(({ operation }) => operation)).toEqual(["GetItem", "PutItem", "PutItem"]);
  },
);

test("each setting that changes has an audit line, and no secret is in it", async () => {
  const { reknock, tenant, receiver, subscription } = await startScene({
    subscription: { headers: { a: "s3cret-1" } },
  });
  const change = {
    url: receiver.url.replace("//", "//:s3cret-2@"),
    event_types: ["a"],
    filter: { n: 1 },
    retry_policy: [1],
    timeout_seconds: 3,
    rate_limit: 5,
    description: "s3cret-3",
    headers: { a: "s3cret-4", b: "s3cret-5" },
  };
  for (const _ of [1, 2]) await tenant.patch(subscription.path, change);
  const lines = reknock.logs.filter(({ action }) => action === "subscription.setting_changed");
  expect(lines.map(({ setting, from, to }) => [setting, from, to])).toEqual([
    ["event_types", '["*"]', '["a"]'],
    ["filter", "null", '{"n":[1]}'],
    ["retry_policy", '"standard"', "[1]"],
    ["timeout_seconds", "15", "3"],
    ["rate_limit", "null", "5"],
    ["description", undefined, undefined],
    ["password", undefined, undefined],
    ["headers", '["a"]', '["a","b"]'],
  ]);
  expect(lines[0]).toMatchObject({
    actor: expect.stringMatching(/^tenant:/),
    subscription: subscription.subscription_key,
  });
  expect(JSON.stringify(reknock.logs)).not.toContain("s3cret");
});

describe.for([false, true])("a create with verify: %s that storage cuts short", (verify) => {
  async function sealedAfter(breaks) {
    const { reknock, tenant, receiver } = await startScene();
    const mend = reknock.aws.breakWhen(breaks);
    const { status } = await tenant.post(SUBSCRIPTIONS, { url: receiver.url, verify });
    mend();
    for (const _ of [1, 2]) {
      await reknock.advance(5 * MINUTE);
      await reknock.sweep();
    }
    const { Items } = await reknock.dynamodb.send(new ScanCommand({ TableName: reknock.storage.tableName }));
    expect(await reknock.sweep({ horizonSeconds: 1 })).toMatchObject({ armed: 0 });
    return [
      status,
      Items.filter(({ sealed }) => sealed?.S).length,
      (await tenant.get(SUBSCRIPTIONS)).body.data.length,
    ];
  }

  test("before its tenant lists it leaves no credentials", async () => {
    expect(await sealedAfter(isPutOf("T#"))).toEqual([503, 1, 1]);
  });

  test("after its tenant lists it stays", async () => {
    let puts = 0;
    expect(await sealedAfter((call) => isPutOf("S#")(call) && ++puts > 1)).toEqual([201, 2, 2]);
  });
});
