import { expect, test } from "vitest";
import { maskText, maskUrl, secretsIn } from "../../functions/model/url-mask.ts";
import { WriteMeter } from "../../local/write-units.ts";
import { apiAt } from "../support/api.ts";
import { HOUR, MINUTE, startScene } from "../support/reknock.ts";

const SECRET_PATH = "/services/T01/B02/Zq81xLw0aPn47TTe?sig=s3cret";
const MASKED_PATH = "/services/T01/B02/********?sig=********";
const SECRETS = /Zq81|aPn47|s3cret|n3xt|k3y|hunter2/i;
const originOf = ({ url }) => new URL(url).origin;

test.for([
  [`https://chat.example${SECRET_PATH}`, `https://chat.example${MASKED_PATH}`],
  ["https://a.example:8443/api/v2/payment-hooks/Notifications/index.php", undefined],
  ["https://a.example/46804f32-101e-4702-8fbc-c2dbc4c2caec/", "https://a.example/********/"],
  [
    "https://a.example/bot123:AAHdqT/1234567/abcdefghijklmnop/xkqzvwpt/aBcDeF/hunter2",
    `https://a.example${"/********".repeat(6)}`,
  ],
  ["https://a.example/hook;key=abc", "https://a.example/********"],
  [
    "https://sk_live_1@a.example/?s3cret&v=1&dG9rZW4xMg==",
    "https://********@a.example/?********&v=********&********=********",
  ],
  ["/login?next=/x#access_token=abc", "/login?next=********#access_token=********"],
  ["//u:p@ss@a.example/Zq81xLw0", "//********:********@a.example/********"],
])("%s is masked", ([url, masked = url]) => {
  expect(maskUrl(url)).toBe(masked);
});

test.for([
  ["Cannot POST /hooks/Zq81xLw0aPn47TTe", "Cannot POST /hooks/********"],
  ["no route zq81xlw0apn47tte", "no route ********"],
  ['{"sig":"s3cret\\/k3y1+"}', '{"sig":"********\\/********+"}'],
  ["%3Fsig%3Ds3cret%252Fk3y1", "%3Fsig%3D********%252F********"],
  ["sig=s3cret/k3y1+ and v=1 of 1000", "sig=******** and v=******** of 1000"],
  ["cut at /hooks/Zq81xLw0", "cut at /hooks/********"],
  ["İ 😀 Zq81xLw0aPn47TTe 😀", "İ 😀 ******** 😀"],
])("the response %s is masked", ([text, masked]) => {
  expect(maskText(text, secretsIn("https://a.example/hooks/Zq81xLw0aPn47TTe?sig=s3cret%2Fk3y1%2B&v=1"))).toBe(
    masked,
  );
});

test("logs and notices carry only a URL's origin", async () => {
  const { reknock, tenant, receiver, subscription } = await startScene({ answer: () => 500 });
  const platform = await reknock.receiver();
  await (await reknock.tenant("_platform")).subscribe(platform);
  const url = originOf(receiver) + SECRET_PATH;
  await tenant.subscribe({ url }, { retry_policy: [1] });
  await tenant.patch(subscription.path, { url });
  await tenant.publish();
  await reknock.advance(HOUR);
  const notices = platform.events.map(({ body }) => JSON.parse(body).event_data);
  expect(new Set(notices.map((notice) => notice.url))).toEqual(new Set([originOf(receiver)]));
  expect(JSON.stringify([notices, reknock.logs])).not.toMatch(/services|Zq81|s3cret/);
});

test("a read-only link sees no secret of a URL, present or past, wherever it is repeated", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene();
  const origin = originOf(receiver);
  const settings = {
    url: origin.replace("//", "//ana:hunter2@") + SECRET_PATH,
    headers: { "x-key": "k3y-4711" },
  };
  await tenant.patch(subscription.path, settings);
  receiver.answer = ({ path, headers }, response) =>
    void response.writeHead(404).end(`No ${path} for ${headers["x-key"]} ${headers.authorization}`);
  const webhook = await publishOne();
  receiver.answer = ({ path }, response) =>
    void response.writeHead(308, { location: `/new${path}&t=n3xt` }).end("See t=n3xt");
  await reknock.advance(MINUTE);

  const { token } = (await reknock.admin.post("/v1/tenants/acme/portal-links", { read_only: true })).body;
  const reader = apiAt(reknock.url, token);
  const attempts = `/v1/webhooks/${webhook.webhook_key}/attempts`;
  const paths = [
    subscription.path,
    "/v1/webhook-subscriptions",
    "/v1/webhook-subscriptions?status=ACTIVE",
    "/v1/webhooks",
  ];
  for (const path of [...paths, attempts, `/v1/events/${webhook.event_id}`]) {
    const { status, text } = await reader.get(path);
    expect([status, SECRETS.exec(text)?.[0]], path).toEqual([200, undefined]);
  }
  const url = origin.replace("//", "//********@") + MASKED_PATH;
  expect((await reader.get(subscription.path)).body.url).toBe(url);
  expect((await reader.get(attempts)).body.data).toMatchObject([
    { url, response_body: `No ${MASKED_PATH} for ******** Basic ********`, redirect_to: null },
    {
      url,
      response_body: "See t=********",
      redirect_to: expect.stringContaining(`/new${MASKED_PATH}&t=********`),
    },
  ]);
  expect((await tenant.attempts(webhook))[1].redirect_to).toContain(`/new${SECRET_PATH}&t=n3xt`);

  await tenant.patch(subscription.path, { url: `${origin}/plain`, verify: false });
  expect((await reader.get(attempts)).text).not.toMatch(SECRETS);
  await tenant.delete(subscription.path);
  expect((await reader.get(attempts)).text).not.toMatch(/Zq81|s3cret|n3xt/);
});

test("each attempt says where it went, and a long URL costs its webhook no write unit", async () => {
  const { reknock, tenant, receiver, subscription, publishOne } = await startScene({ answer: () => 500 });
  const retried = await publishOne();
  const moved = await reknock.receiver();
  const url = `${moved.url}/${"x".repeat(2000)}`;
  await tenant.patch(subscription.path, { url, verify: false });
  await reknock.advance(MINUTE);

  const meter = new WriteMeter();
  reknock.aws.intercept = (call, send) => {
    meter.record(call.operation, call.input, true);
    return send();
  };
  await publishOne();
  expect(meter.units).toBe(5);
  await tenant.delete(subscription.path);
  expect((await tenant.attempts(retried)).map((attempt) => attempt.url)).toEqual([receiver.url, url]);
});
