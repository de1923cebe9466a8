import { describe, expect, test } from "vitest";
import { HOUR, MINUTE, startReknock, startScene } from "../support/reknock.ts";
import { auditsOf, isPutOf, itemsOf, pathOf, SUBSCRIPTIONS, writesOf } from "./support.ts";

async function start() {
  const reknock = await startReknock();
  const [tenant, receiver] = [await reknock.tenant(), await reknock.receiver()];
  const post = (fields = {}, query = "", options = undefined) =>
    tenant.post(
      SUBSCRIPTIONS + query,
      { url: receiver.url, verify: false, external_id: "ep_1", ...fields },
      options,
    );
  const names = async () => (await tenant.get(SUBSCRIPTIONS)).body.data.map((one) => one.external_id);
  return { reknock, tenant, receiver, post, names };
}

describe("creating with an external_id that exists", () => {
  test("changes nothing at all when nothing differs, even for an endpoint that is failing", async () => {
    const { reknock, receiver, post } = await start();
    receiver.answerWith(500);
    const row = {
      url: receiver.url.replace("//", "//user:pw@"),
      verify: true,
      status: "ACTIVE",
      plain_secret: "s",
      headers: { "X-A": "1", "X-B": "2" },
      event_types: ["a.*"],
      filter: { currency: "BRL" },
      retry_policy: [1, 2],
      format: "standard",
    };
    const first = await post(row);
    expect([first.status, first.body.result, first.body.status]).toEqual([201, "created", "PENDING"]);
    await reknock.advance();
    const before = [reknock.logs.length, receiver.requests.length];
    reknock.aws.reset();
    for (const again of [row, { url: first.body.url, headers: first.body.headers }]) {
      const answer = await post(again);
      expect([answer.status, answer.body]).toEqual([200, { ...first.body, result: "unchanged" }]);
    }
    expect(writesOf(reknock)).toEqual([]);
    expect([reknock.logs.length, receiver.requests.length]).toEqual(before);
  });

  test("changes what it gives, keeps the rest, and replaces a secret at once", async () => {
    const { reknock, tenant, post } = await start();
    const first = (await post({ description: "d", rate_limit: 5, plain_secret: "typo", status: "DISABLED" }))
      .body;
    expect((await post()).body).toMatchObject({ result: "unchanged", status: "DISABLED" });
    const { body } = await post({
      rate_limit: null,
      plain_secret: "right",
      status: "ACTIVE",
      event_types: ["a"],
    });
    expect(body).toMatchObject({
      subscription_key: first.subscription_key,
      result: "updated",
      changed: ["event_types", "rate_limit", "secret", "status"],
      description: "d",
      rate_limit: null,
      status: "ACTIVE",
    });
    expect((await tenant.get(`${pathOf(body)}/secret`)).body).toEqual({ secret: "right", old_secrets: [] });
    expect((await post()).body.result).toBe("unchanged");
    expect(JSON.stringify(auditsOf(reknock))).not.toMatch(/typo|right/);
  });

  test("knows it as an integer, with spaces around it, or as a UUID in capitals", async () => {
    const { post } = await start();
    const uuid = "6f9619ff-8b86-4011-b42d-00c04fc964ff";
    const statuses = [];
    for (const external_id of [42, " 42 ", uuid, uuid.toUpperCase(), "ep", "EP", 2 ** 53])
      statuses.push((await post({ external_id })).status);
    expect(statuses).toEqual([201, 200, 201, 200, 201, 201, 400]);
  });

  test("works in a full tenant, and only within its own", async () => {
    const { reknock, tenant, receiver, post } = await start();
    for (let n = 0; n < 50; n++) await post({ external_id: `ep_${n}` });
    expect((await post({ description: "d" })).body.result).toBe("updated");
    for (const query of ["", "?dry_run=true"])
      expect((await post({ external_id: "new" }, query)).body.code).toBe("OWB0000114");
    const found = (await tenant.get(`${SUBSCRIPTIONS}?external_id=ep_1`)).body.data;
    expect(found).toMatchObject([{ external_id: "ep_1", description: "d" }]);
    expect((await (await reknock.tenant("other")).subscribe(receiver, { external_id: "ep_1" })).result).toBe(
      "created",
    );
  });
});

describe("an external_id stays unique", () => {
  test("when several creates race, and all are told the one secret", async () => {
    const { reknock, post, names } = await start();
    const answers = await Promise.all(Array.from({ length: 6 }, () => post()));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 201]);
    expect(new Set(answers.map(({ body }) => body.subscription_key + body.secret)).size).toBe(1);
    expect(await names()).toEqual(["ep_1"]);
    expect((await itemsOf(reknock, "S#")).filter(({ sealed }) => sealed.S)).toHaveLength(1);
  });

  test("when changes race", async () => {
    const { tenant, post, names } = await start();
    const paths = [];
    for (const external_id of "abcd") paths.push(pathOf((await post({ external_id })).body));
    const answers = await Promise.all(paths.map((path) => tenant.patch(path, { external_id: "x" })));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    expect((await names()).filter((name) => name === "x")).toHaveLength(1);
  });

  test.each(
    [0, 1, 2, 3].flatMap((step) => [
      [step, {}],
      [step, { "idempotency-key": "k" }],
    ]),
  )("when a create dies after %i writes, and is repeated with %j", async (step, headers) => {
    const { reknock, tenant, receiver, post, names } = await start();
    let writes = 0;
    const mend = reknock.aws.breakWhen(({ operation }) => operation === "PutItem" && writes++ >= step);
    await post({}, "", { headers });
    mend();
    const { body } = await post({}, "", { headers });
    await reknock.advance(HOUR);
    await reknock.sweep();
    expect(await names()).toEqual(["ep_1"]);
    expect((await tenant.get(`${pathOf(body)}/secret`)).body.secret).toBe(body.secret);
    await tenant.publish();
    expect(receiver.events).toHaveLength(1);
  });

  test("and is free again once it is changed or deleted, or its change has died", async () => {
    const { reknock, tenant, post, names } = await start();
    const path = pathOf((await post()).body);
    for (const external_id of ["b", "c", "ep_1", "d"])
      await tenant.patch(path, { external_id, event_types: [external_id] });
    const [{ routes }] = await itemsOf(reknock, "T#acme");
    expect(routes.L[0].M.claims.L).toHaveLength(2);
    expect((await post({ external_id: "d" })).status).toBe(200);
    const other = await post();
    expect(other.status).toBe(201);
    for (const query of ["", "?dry_run=true"])
      expect((await tenant.patch(path + query, { external_id: "ep_1" })).body.code).toBe("OWB0000125");
    await tenant.delete(pathOf(other.body));

    const mend = reknock.aws.breakWhen(isPutOf("S#"));
    expect((await tenant.patch(path, { external_id: "ep_1" })).status).toBeGreaterThanOrEqual(500);
    mend();
    await reknock.advance(2 * MINUTE);
    expect((await post()).status).toBe(201);
    expect(await names()).toEqual(["d", "ep_1"]);
  });
});

test("a request that died as a change, and is repeated as a create, gets a secret of its own", async () => {
  const { reknock, tenant, post } = await start();
  const first = (await post({ plain_secret: "old" })).body;
  const again = () => post({ description: "d" }, "", { headers: { "idempotency-key": "k" } });
  const mend = reknock.aws.breakWhen(isPutOf("S#"));
  await again();
  mend();
  await tenant.delete(pathOf(first));
  expect((await again()).body).toMatchObject({ result: "created", secret: expect.stringMatching(/^whsec_/) });
});

test("a dry run says what would happen, and stores and sends nothing", async () => {
  const { reknock, tenant, receiver, post } = await start();
  const made = (await post()).body;
  const audits = auditsOf(reknock).length;
  reknock.aws.reset();
  const dry = async (fields) => {
    const { status, body } = await post({ verify: true, ...fields }, "?dry_run=true");
    return [status, body.result, body.changed, body.secret];
  };
  expect(await dry({})).toEqual([200, "unchanged", [], ""]);
  expect(await dry({ url: `${receiver.url}/2` })).toEqual([200, "updated", ["url"], ""]);
  expect(await dry({ external_id: "new" })).toEqual([200, "created", [], ""]);
  expect((await dry({ format: "none" }))[0]).toBe(400);
  const inNewTenant = await reknock.admin.post(`${SUBSCRIPTIONS}?dry_run=true&tenant_key=new`, {
    url: receiver.url,
  });
  expect(inNewTenant.body).toMatchObject({ result: "created", tenant_key: "new" });
  const patch = async (fields) => (await tenant.patch(`${pathOf(made)}?dry_run=true`, fields)).body;
  expect((await patch({ description: "" })).version).toBe(made.version);
  expect(await patch({ description: "d" })).toMatchObject({ description: "d" });
  expect([writesOf(reknock), receiver.requests, auditsOf(reknock).length]).toEqual([[], [], audits]);
});

test("one that is created DISABLED is sent nothing, and proves its URL when it is switched on", async () => {
  const { reknock, tenant, receiver, subscription } = await startScene({
    subscription: { status: "DISABLED", verify: true },
  });
  await tenant.publish();
  await reknock.advance(HOUR);
  expect([subscription.status, receiver.requests]).toEqual(["DISABLED", []]);
  await tenant.patch(subscription.path, { status: "ACTIVE" });
  expect(receiver.pings).toHaveLength(1);
});

test("an import's create is one read and three writes, and its repeat three reads", async () => {
  const { reknock, receiver } = await start();
  const calls = async (external_id) => {
    reknock.aws.reset();
    await reknock.admin.post(`${SUBSCRIPTIONS}?tenant_key=acme`, {
      url: receiver.url,
      verify: false,
      external_id,
    });
    return reknock.aws.calls.map(({ operation }) => operation);
  };
  await calls("warm");
  expect(await calls("a")).toEqual(["BatchGetItem", "PutItem", "PutItem", "PutItem"]);
  expect(await calls("a")).toEqual(["BatchGetItem", "GetItem", "GetItem"]);
});
