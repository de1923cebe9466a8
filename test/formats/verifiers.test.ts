import { createHmac } from "node:crypto";
import { verify as verifyGitHub } from "@octokit/webhooks-methods";
import { HTTP } from "cloudevents";
import { Webhook as StandardWebhook } from "standardwebhooks";
import Stripe from "stripe";
import { Webhook as SvixWebhook } from "svix";
import { expect, test } from "vitest";
import { MINUTE } from "../support/reknock.ts";
import { readyFormat, startFormatScene } from "./support.ts";

// Other people's verifiers, given our real requests and nothing else.

const DATA = '{"amount": 1.10, "name": "João 😀"}';
const ODD_ID = 'a.b/"c"\\%41';
const PLAIN = ["hunter2", "whsec_Stripe0Spells0Its0Secrets0Like0This"].map((plain_secret) => ({
  plain_secret,
}));
const STANDARD = [1, 2].map((n) => ({ secret: `whsec_${Buffer.alloc(24, n).toString("base64")}` }));

const hmac = (secret, body, encoding) => createHmac("sha256", secret).update(body).digest(encoding);
const only = (prefix, headers) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith(prefix)));

const RECEIVERS = {
  stripe: {
    secrets: PLAIN,
    verify: ({ body, headers }, secret) =>
      Stripe.webhooks.constructEvent(body, headers["stripe-signature"], secret),
  },
  github: {
    secrets: PLAIN,
    oneSignature: true,
    verify: ({ body, headers }, secret) => verifyGitHub(secret, body, headers["x-hub-signature-256"]),
  },
  svix: {
    secrets: STANDARD,
    verify: ({ body, headers }, secret) =>
      new SvixWebhook(secret).verify(body, only("svix-", headers)) ?? true,
  },
  shopify: {
    secrets: PLAIN,
    oneSignature: true,
    verify: ({ body, headers }, secret) => headers["x-shopify-hmac-sha256"] === hmac(secret, body, "base64"),
  },
  outpost: {
    secrets: STANDARD,
    verify: ({ body, headers }, secret) =>
      /^v0=(.*)/
        .exec(headers["x-outpost-signature"])[1]
        .split(",")
        .includes(hmac(secret, body, "hex")),
  },
};

async function accepts(verify, request, { secret, plain_secret }) {
  try {
    return Boolean(await verify(request, secret ?? plain_secret));
  } catch {
    return false;
  }
}

test.for(Object.keys(RECEIVERS))(
  "a receiver written for %s takes its ready format, through a rotation",
  async (name) => {
    const { secrets, verify, oneSignature = false } = RECEIVERS[name];
    const { reknock, tenant, receiver, subscription, publish } = await startFormatScene(readyFormat(name), {
      subscription: secrets[0],
    });
    async function verdicts() {
      await publish(DATA, { event_id: `${ODD_ID}${receiver.events.length}` });
      const request = receiver.events.at(-1);
      const forged = { ...request, body: request.body.replace("1.10", "9.10") };
      for (const secret of secrets) expect(await accepts(verify, forged, secret)).toBe(false);
      return Promise.all(secrets.map((secret) => accepts(verify, request, secret)));
    }
    expect(await verdicts()).toEqual([true, false]);
    await tenant.post(`${subscription.path}/secret/rotate`, { ...secrets[1], overlap_seconds: 60 });
    expect(await verdicts()).toEqual([true, !oneSignature]);
    reknock.clock.at += MINUTE;
    expect(await verdicts()).toEqual([false, true]);
    for (const { body } of receiver.events) expect(body).toContain(DATA);
  },
);

test("the stripe package reads the event, signed with the text of a secret that we made", async () => {
  const { receiver, subscription, publish } = await startFormatScene(readyFormat("stripe"));
  await publish(DATA, { event_id: "evt_1", event_datetime: "2026-05-05T13:22:01Z" });
  expect(RECEIVERS.stripe.verify(receiver.events[0], subscription.secret)).toMatchObject({
    id: "evt_1",
    object: "event",
    created: 1777987321,
    type: "payment.settled",
    data: { object: JSON.parse(DATA) },
  });
});

test("with two rotations under way, a lone signature stays on the first secret", async () => {
  const { tenant, receiver, subscription, publish } = await startFormatScene(readyFormat("github"));
  for (const _ of [1, 2]) await tenant.post(`${subscription.path}/secret/rotate`);
  await publish();
  expect(await RECEIVERS.github.verify(receiver.events[0], subscription.secret)).toBe(true);
});

test.for(["standard", "reknock"])(
  "standardwebhooks verifies %s, with any id and a plain secret",
  async (format) => {
    const { receiver, publish } = await startFormatScene(format, { subscription: PLAIN[0] });
    await publish(DATA, { event_id: ODD_ID, event_datetime: "2026-05-05T13:22:01Z" });
    const [{ body, headers }] = receiver.events;
    expect(headers["webhook-id"]).toBe("a%2Eb%2F%22c%22%5C%2541");
    const values = Object.values(new StandardWebhook("hunter2", { format: "raw" }).verify(body, headers));
    expect(values).toEqual(["payment.settled", "2026-05-05T13:22:01Z", JSON.parse(DATA)]);
    if (format === "standard") expect(Object.keys(JSON.parse(body))).toEqual(["type", "timestamp", "data"]);
  },
);

test("the cloudevents package finds a valid event, whatever the tenant's key", async () => {
  const { reknock, receiver } = await startFormatScene("cloudevents");
  const tenant = await reknock.tenant("auth0|a+b@c");
  const { secret } = await tenant.subscribe(receiver, { format: "cloudevents" });
  await tenant.publish({ event_id: ODD_ID, event_datetime: "2026-05-05T13:22:01Z" });
  const [{ body, headers }] = receiver.events;
  const event = HTTP.toEvent({ body, headers });
  expect(event.validate()).toBe(true);
  expect(event).toMatchObject({
    id: ODD_ID,
    source: "/tenants/auth0%7Ca%2Bb%40c",
    type: "payment.settled",
    time: "2026-05-05T13:22:01.000Z",
    data: { n: 1 },
  });
  expect(new StandardWebhook(secret).verify(body, headers).specversion).toBe("1.0");
});

test.for([
  ["hmac-sha1", "hex", "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79"],
  ["hmac-sha256", "base64", "W9zBRr9gdU5qBCQmCJV1x1oAPwidJzmDnexYuWTsOEM="],
  [
    "hmac-sha512",
    "hex",
    "164b7a7bfcf819e2e395fbe73b56e0a387bd64222e831fd610270cd7ea2505549758bf75c05a994a6d034f65f8f0e6fdcaeab1a34d4a6b4b636e070a38bce737",
  ],
])("%s in %s gives the value of RFC 2202 or 4231", async ([algorithm, encoding, expected]) => {
  const { receiver, publish } = await startFormatScene(
    {
      body: "what do ya want for {{data.what}}?",
      content_type: "text/plain",
      headers: { "x-s": "{{signature}}" },
      signature: { algorithm, encoding },
    },
    { subscription: { plain_secret: "Jefe" } },
  );
  await publish('{"what": "nothing"}');
  expect(receiver.events[0].headers["x-s"]).toBe(expected);
});
