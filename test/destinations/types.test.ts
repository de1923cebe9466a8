import { describe, expect, test } from "vitest";
import { notePoll } from "../../functions/endpoints/idle.ts";
import { beginInvocation } from "../../functions/handlers/invocation.ts";
import { readSubscription } from "../../functions/store/subscriptions.ts";
import { readTenant } from "../../functions/store/tenants.ts";
import { auditsOf, faultsOf, pathOf, SUBSCRIPTIONS, writesOf } from "../subscriptions/support.ts";
import { MINUTE, SECOND, startReknock } from "../support/reknock.ts";

async function start(fields = {}) {
  const reknock = await startReknock();
  const tenant = await reknock.tenant();
  const { body: made } = await tenant.post(SUBSCRIPTIONS, { type: "poll", ...fields });
  async function poll() {
    const call = beginInvocation(reknock.runtimes.api, MINUTE);
    const { id } = await readTenant(call.table, tenant.key);
    await notePoll(call, await readSubscription(call.table, id, made.subscription_key));
  }
  const exists = async () => (await tenant.get(pathOf(made))).status === 200;
  return { reknock, tenant, made, path: pathOf(made), poll, exists };
}

describe("a subscription's type", () => {
  test("poll is ACTIVE at once, is never pinged, and can be changed, disabled and deleted", async () => {
    const { reknock, tenant, made, path } = await start({ type: " Poll " });
    expect(made).toMatchObject({ type: "poll", url: "", status: "ACTIVE", aws_external_id: null });
    expect((await tenant.post(`${path}/test`)).body.code).toBe("OWB0000132");
    expect((await tenant.patch(path, { status: "DISABLED", description: "a" })).status).toBe(200);
    expect((await tenant.patch(path, { status: "ACTIVE", type: "poll" })).body.status).toBe("ACTIVE");
    expect((await tenant.delete(path)).status).toBe(204);
    await reknock.advance(10 * MINUTE);
    expect(await tenant.count()).toBe(0);
    expect(auditsOf(reknock, "subscription.created")).toMatchObject([{ type: "poll", url: "" }]);
    expect(reknock.logs.filter(({ log }) => log === "fault" || log === "ping")).toEqual([]);
  });

  test("settings of another type are refused by name", async () => {
    const { tenant, path } = await start();
    const create = async (body) => faultsOf(await tenant.post(SUBSCRIPTIONS, body));
    const url = "http://localhost:9/";
    expect(await create({ type: "poll", url, rate_limit: 1, headers: {}, tls: null })).toBe(
      "url is not for type poll, only for http; rate_limit is not for type poll, only for http, sqs, eventbridge",
    );
    expect(await create({ url, idle_timeout_seconds: 60 })).toMatch(
      /^idle_timeout_seconds is not for type http/,
    );
    expect(await create({ description: 1 })).toBe("url is required; description must be a string");
    expect(await create({ type: "sqs" })).toBe(
      "target_arn is required; role_arn is required; type cannot be sqs: the platform has not turned that on",
    );
    expect(faultsOf(await tenant.patch(path, { type: "http" }))).toMatch(/^type cannot change from poll/);
  });
});

describe("an idle timeout", () => {
  test("polls keep it, with few writes and one live timer, and it goes soon after they stop", async () => {
    const { reknock, poll, exists } = await start({ idle_timeout_seconds: 60 });
    reknock.aws.reset();
    for (let n = 0; n < 48; n++) {
      await reknock.advance(5 * SECOND);
      await poll();
    }
    const count = (name) => writesOf(reknock).filter(({ operation }) => operation === name).length;
    expect([count("PutItem"), count("SendMessageBatch")]).toEqual([12, 12]);
    await reknock.advance(59 * SECOND);
    expect(await exists()).toBe(true);
    await reknock.advance(17 * SECOND);
    expect(await exists()).toBe(false);
    expect(auditsOf(reknock, "subscription.deleted")).toMatchObject([{ actor: "reknock", reason: "idle" }]);
  });

  test("the sweep deletes it if its timer is lost", async () => {
    const { reknock, exists } = await start({ idle_timeout_seconds: 60 });
    reknock.dropTimers();
    await reknock.advance(10 * MINUTE);
    await reknock.sweep();
    expect(await exists()).toBe(false);
  });

  test("a long one is kept, and null takes it away", async () => {
    const [kept, cleared] = [
      await start({ idle_timeout_seconds: 3600 }),
      await start({ idle_timeout_seconds: 60 }),
    ];
    await cleared.tenant.patch(cleared.path, { idle_timeout_seconds: null });
    for (const { reknock } of [kept, cleared]) await reknock.advance(74 * MINUTE);
    expect([await kept.exists(), await cleared.exists()]).toEqual([true, true]);
    await kept.reknock.advance(2 * MINUTE);
    expect(await kept.exists()).toBe(false);
  });
});
