import { describe, expect, test } from "vitest";
import { gatewayEvent } from "../../local/gateway.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { rawEvent } from "../support/examples.ts";
import { startScene } from "../support/reknock.ts";

const SUBSCRIPTIONS = "/v1/webhook-subscriptions";
const refusalOf = ({ status, body }) =>
  `${status} ${body.errors?.map(({ field, message }) => `${field} ${message}`).join("; ")}`;
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

async function sceneThatCountsWrites() {
  const scene = await startScene();
  scene.reknock.aws.reset();
  return {
    ...scene,
    writes: () => scene.reknock.aws.calls.filter(({ operation }) => !/Get|Query/.test(operation)),
  };
}

describe("bad input names the field and the cause, and stores nothing", () => {
  test("in a publish", async () => {
    const { reknock, tenant, writes } = await sceneThatCountsWrites();
    const event = tenant.eventOf;
    for (const [body, refusal] of [
      ["", "400 body is empty"],
      ["{", "400 body is not valid JSON"],
      ["[]", "400 body must be an object"],
      [event({ event_data: undefined }), "400 event_data is required"],
      [event({ tenant_key: undefined }), "400 tenant_key is required"],
      [event({ tenant_key: "_platform" }), "400 tenant_key must not start with _"],
      [event({ event_type: "reknock.webhook.failed" }), "400 event_type must not start with reknock."],
      [event({ event_type: 'a"b' }), "400 event_type must be 1-128 of"],
      [event({ event_id: "a b" }), "400 event_id must be 1-128 of"],
      [event({ event_id: "a".repeat(129) }), "400 event_id must be 1-128 of"],
      [event({ event_id: 7.5 }), "400 event_id must be a string, or an integer"],
      [event({ event_datetime: "2026-02-30T00:00:00Z" }), "400 event_datetime must be a real time"],
      [event({ event_datetime: "05/06/2026" }), "400 event_datetime must be a real time"],
      [event({ eventId: "a" }), "400 eventId is not a known field"],
      [rawEvent(event(), '1,"event_data":2'), "400 event_data appears twice"],
      [rawEvent(event(), nested(129)), "400 event_data is 129 levels deep"],
      [rawEvent(event(), nested(100_000)), "400 event_data is 100000 levels deep"],
      [event({ event_data: "é".repeat(131_072) }), "413 event_data is 262146 bytes"],
      [rawEvent(event(), `1${" ".repeat(2 * 1024 * 1024)}`), "413 body is"],
      [Buffer.from(JSON.stringify(event({ event_data: "não" })), "latin1"), "400 body is not valid UTF-8"],
    ]) {
      expect(refusalOf(await reknock.admin.post("/v1/events", body))).toContain(refusal);
    }
    expect(
      refusalOf(await reknock.admin.post("/v1/events/batch", { events: Array(101).fill(event()) })),
    ).toBe("400 events must have at most 100 items");
    expect(refusalOf(await reknock.admin.post("/v1/events?async=1", event()))).toBe(
      "400 async is not a known field",
    );
    expect((await reknock.admin.post("/v1/events", event({ tenant_key: "nobody" }))).status).toBe(404);
    expect(writes()).toEqual([]);
  });

  test("in a subscription, whether created or changed", async () => {
    const { tenant, receiver, subscription, writes } = await sceneThatCountsWrites();
    for (const [fields, refusal] of [
      [{ url: "example.com/hooks" }, "url must be a full URL"],
      [{ url: "ftp://127.0.0.1/" }, "url must be a full URL"],
      [{ url: "http://127.0.0.1/a\nb" }, "url must be a full URL"],
      [{ event_types: [] }, "event_types must have at least 1 item"],
      [{ event_types: ["a", "b c"] }, "event_types.1 must be an event type"],
      [{ event_types: "a" }, "event_types must be an array"],
      [{ filter: { a: [{}] } }, "filter.a.0 must be a string, a number"],
      [{ filter: { a: [2 ** 60] } }, "filter.a.0 is too large"],
      [{ filter: { "a..b": [1] } }, "filter.a..b must be a path"],
      [{ filter: JSON.parse('{"__proto__":[1]}') }, "filter.__proto__ is not allowed"],
      [{ retry_policy: "slow" }, "retry_policy must be standard, fast, extended or a list"],
      [{ retry_policy: [1.5] }, "retry_policy"],
      [{ retry_policy: [-1] }, "retry_policy"],
      [{ retry_policy: Array(21).fill(1) }, "retry_policy must have at most 20 gaps"],
      [{ retry_policy: [604_800, 1] }, "retry_policy must add up to 7 days at most"],
      [{ timeout_seconds: 26 }, "timeout_seconds must be at most 25"],
      [{ rate_limit: 0 }, "rate_limit must be at least 1"],
      ...["Webhook-Signature", "HOST", "Content-Length", "reknock-tenant"].map((name) => [
        { headers: { [name]: "x" } },
        `headers.${name} is a header that Reknock controls`,
      ]),
      [{ headers: { "a b": "x" } }, "headers.a b is not a valid header name"],
      [{ headers: { a: "1", A: "2" } }, "headers.A is given twice"],
      [{ headers: { a: "x\r\nb: y" } }, "headers.a must be ASCII text with no line break"],
      [{ headers: { a: 1 } }, "headers.a must be a string"],
      [{ headers: { a: "x".repeat(100_000) } }, "headers.a must have at most 4096 characters"],
      [
        { url: "http://a:b@127.0.0.1:1/", headers: { Authorization: "x" }, event_types: ["b"] },
        "headers.Authorization cannot be used together",
      ],
      [{ colour: "red" }, "colour is not a known field"],
    ]) {
      expect(refusalOf(await tenant.post(SUBSCRIPTIONS, { url: receiver.url, ...fields }))).toContain(
        `400 ${refusal}`,
      );
      expect(refusalOf(await tenant.patch(subscription.path, fields))).toContain(`400 ${refusal}`);
    }
    for (const secret of [
      "abc",
      "whsec_",
      `whsec_${btoa("short")}`,
      `whsec_${"!".repeat(44)}`,
      `whsec_${btoa("x".repeat(65))}`,
    ]) {
      expect(refusalOf(await tenant.post(SUBSCRIPTIONS, { url: receiver.url, secret }))).toContain(
        "400 secret must be whsec_",
      );
    }
    expect(refusalOf(await tenant.patch(subscription.path, { status: "ERROR" }))).toBe(
      "400 status must be one of ACTIVE, DISABLED",
    );
    expect(writes()).toEqual([]);
  });

  test("in a list", async () => {
    const { reknock, tenant } = await startScene();
    for (const query of [
      "page=0",
      "page=1e3",
      "page_size=101",
      "status=done",
      "created_after=yesterday",
      "cursor=abc",
      "include_data=2",
      "limit=5",
      "subscription_key=1",
    ]) {
      expect(refusalOf(await tenant.get(`/v1/webhooks?${query}`))).toContain(`400 ${query.split("=")[0]} `);
    }
    expect(refusalOf(await tenant.get("/v1/webhooks?status=sent&status=failed"))).toBe(
      "400 status is given twice",
    );
    expect(refusalOf(await reknock.admin.get("/v1/webhooks"))).toBe("400 tenant_key is required");
  });
});

test("the limits themselves are allowed", async () => {
  const { reknock, tenant } = await startScene();
  for (const json of [nested(128), `"${"x".repeat(256 * 1024 - 2)}"`, JSON.stringify("[".repeat(200))]) {
    const fields = tenant.eventOf({
      event_type: "t".repeat(128),
      event_id: String(json.length).padEnd(128, "i"),
    });
    expect((await reknock.admin.post("/v1/events", rawEvent(fields, json))).body.webhooks[0].status).toBe(
      "sent",
    );
  }
});

test("bytes that API Gateway could not decode are refused, and a real U+FFFD is not", async () => {
  const { reknock, tenant } = await startScene();
  const body = Buffer.from(JSON.stringify(tenant.eventOf({ event_data: "n\uFFFDo" })));
  const statusWhenSentAs = async (length) => {
    const headers = {
      authorization: `Bearer ${ADMIN_TOKEN}`,
      "content-type": "application/json",
      "content-length": String(length),
    };
    return (
      await reknock.functions.api(gatewayEvent({ method: "POST", target: "/v1/events", headers, body }))
    ).statusCode;
  };
  expect([await statusWhenSentAs(body.length - 2), await statusWhenSentAs(body.length)]).toEqual([400, 201]);
});

describe("input as people type it gives the clean form's result", () => {
  test("times", async () => {
    const { reknock, tenant } = await startScene();
    for (const event_datetime of [
      "2026-05-05T13:22:01Z",
      "2026-05-05t13:22:01.999z",
      "2026-05-05 13:22:01",
      " 2026-05-05T10:22:01-03:00 ",
      "2026-05-05 18:52:01 +0530",
      "2026-05-05 13:22:01.5+00",
      "2026-05-05 13:22:01 UTC",
    ]) {
      expect((await tenant.publish({ event_datetime })).event_datetime).toBe("2026-05-05T13:22:01Z");
    }
    const now = new Date(reknock.clock.at).toISOString();
    const plusThree = `${new Date(reknock.clock.at + 3 * 3_600_000).toISOString().slice(0, 19)}+03:00`;
    for (const time of [now, now.slice(0, 19), now.slice(0, 10), plusThree, now.replace("T", " ")]) {
      expect(await tenant.count(`created_after=${time}&created_before=${time}`)).toBe(7);
    }
  });

  test("letter case, slashes, spaces, blank fields and a byte-order mark", async () => {
    const { reknock, tenant, receiver, subscription } = await startScene();
    const uuid = "46804f32-101e-4702-8fbc-c2dbc4c2caec";
    const headers = {
      "content-type": "application/x-www-form-urlencoded",
      authorization: `bearer  ${ADMIN_TOKEN}`,
    };
    const pretty = JSON.stringify(
      tenant.eventOf({ event_id: uuid, event_datetime: null }),
      null,
      2,
    ).replaceAll("\n", "\r\n");
    const first = await reknock.admin.post("/v1/events/", `\uFEFF${pretty}\r\n`, { headers });
    expect([first.status, (await reknock.admin.post("/v1/events", `\uFEFF${pretty}`)).status]).toEqual([
      201, 200,
    ]);

    const key = subscription.subscription_key.toUpperCase();
    for (const path of [
      `/v1/webhooks/${first.body.webhooks[0].webhook_key.toUpperCase()}/`,
      `/v1/events/${uuid.toUpperCase()}`,
      `${SUBSCRIPTIONS}/${key}`,
    ]) {
      expect((await tenant.get(path)).status).toBe(200);
    }
    expect(await tenant.count(`status=SENT&subscription_key=${key}&event_type=&include_data=False`)).toBe(1);
    const changed = await tenant.patch(subscription.path, {
      url: `  ${receiver.url.replace("http", "HTTP")}#top\n`,
      status: "disabled",
      retry_policy: "Fast",
    });
    expect(changed.body).toMatchObject({ url: receiver.url, status: "DISABLED", retry_policy: "fast" });

    const byUuid = await reknock.tenant(uuid.toUpperCase());
    expect((await byUuid.get(`/v1/webhooks?tenant_key=${uuid}`)).status).toBe(200);
    expect((await byUuid.publish()).tenant_key).toBe(uuid);
  });
});

test("an unknown route is a 404 and a wrong method a 405", async () => {
  const { tenant } = await startScene();
  expect((await tenant.get("/v1/nothing")).status).toBe(404);
  const wrong = await tenant.post("/v1/webhooks/abc/resend");
  expect([wrong.status, wrong.headers.get("allow")]).toEqual([405, "PUT"]);
});
