import { createPublicKey, verify } from "node:crypto";
import { Webhook as Verifier } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { readPrivateKey, sign, verifierOf } from "../../functions/model/signature.ts";
import { DAY, startScene } from "../support/reknock.ts";
import { auditsOf, faultsOf, SUBSCRIPTIONS } from "./support.ts";

/** The example key in the Svix server's README. */
const PRIVATE_KEY =
  "whsk_6Xb/dCcHpPea21PS1N9VY/NZW723CEc77N4rJCubMbfVKIDij2HKpMKkioLlX0dRqSKJp4AJ6p9lMicMFs6Kvg==";
const PUBLIC_KEY = "whpk_1SiA4o9hyqTCpIqC5V9HUakiiaeACeqfZTInDBbOir4=";

const HMAC_FORMAT = {
  body: "{{data}}",
  headers: { "X-Signature": "{{signature}}" },
  signature: { algorithm: "hmac-sha256", signs: "{{body}}", encoding: "hex" },
};

const signaturesOf = ({ headers }) => headers["webhook-signature"].split(" ");

function plainSignature(secret, { id, headers, body }) {
  const verifier = new Verifier(Buffer.from(secret), { format: "raw" });
  return verifier.sign(id, new Date(headers["webhook-timestamp"] * 1000), body);
}

function isSignedFor(publicKey, request) {
  const x = Buffer.from(publicKey.replace("whpk_", ""), "base64").toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  const text = Buffer.from(`${request.id}.${request.headers["webhook-timestamp"]}.${request.body}`);
  return signaturesOf(request).some(
    (one) => one.startsWith("v1a,") && verify(null, text, key, Buffer.from(one.slice(4), "base64")),
  );
}

describe("a plain secret", () => {
  test("keys the signature with its exact bytes, before and after a rotation", async () => {
    const [first, second] = [" sénha\n", "whsec_as-stripe-uses-it"];
    const { tenant, receiver, subscription } = await startScene({ subscription: { plain_secret: first } });
    expect(subscription).toMatchObject({ secret: first, secret_kind: "plain", signing: "hmac" });
    const rotated = await tenant.post(`${subscription.path}/secret/rotate`, { plain_secret: second });
    expect(rotated.body).toEqual({ secret: second });
    await tenant.publish();
    const [request] = receiver.events;
    expect(signaturesOf(request)).toEqual([second, first].map((secret) => plainSignature(secret, request)));

    await tenant.post(`${subscription.path}/secret/rotate`);
    expect((await tenant.get(subscription.path)).body.secret_kind).toBe("standard");
    expect((await tenant.get(`${subscription.path}/secret`)).body.old_secrets).toEqual([second, first]);
  });

  test("is refused with its cause", async () => {
    const { tenant, receiver } = await startScene();
    for (const [fields, fault] of [
      [{ plain_secret: "" }, /1-256 bytes/],
      [{ plain_secret: "é".repeat(129) }, /1-256 bytes/],
      [{ plain_secret: "\ud800" }, /valid Unicode/],
      [{ secret: "hunter2" }, /as plain_secret/],
      [{ secret: PRIVATE_KEY, plain_secret: "a" }, /cannot be given with secret/],
      [{ plain_secret: "a", signing: "ed25519" }, /^signing is ed25519/],
      [{ secret: PRIVATE_KEY, signing: "hmac" }, /^signing is hmac/],
      [{ secret: PUBLIC_KEY }, /is a public key/],
      [{ secret: PRIVATE_KEY.replace("X0dRqSKJp4", "aaaaaaaaaa") }, /its own public key/],
    ])
      expect(faultsOf(await tenant.post(SUBSCRIPTIONS, { url: receiver.url, ...fields }))).toMatch(fault);
  });
});

describe("Ed25519", () => {
  test("gives the signature in the specification's example, from a whole key or its seed", () => {
    const seed = Buffer.from(PRIVATE_KEY.slice(5), "base64").subarray(0, 32).toString("base64");
    expect([PRIVATE_KEY, `whsk_${seed}`].map(readPrivateKey)).toEqual([PRIVATE_KEY, PRIVATE_KEY]);
    expect(verifierOf({ secret: PRIVATE_KEY })).toBe(PUBLIC_KEY);
    const body = Buffer.from('{"test": 2432232314}');
    expect(sign([{ secret: PRIVATE_KEY }], "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, body)).toBe(
      "v1a,hnO3f9T8Ytu9HwrXslvumlUpqtNVqkhqw/enGzPCXe5BdqzCInXqYXFymVJaA7AZdpXwVLPo3mNl8EM+m7TBAg==",
    );
  });

  test("shows a tenant only public keys, and rotates to another", async () => {
    const { reknock, tenant, receiver, subscription } = await startScene({
      subscription: { secret: PRIVATE_KEY },
    });
    expect(subscription).toMatchObject({ signing: "ed25519", public_key: PUBLIC_KEY, secret: PUBLIC_KEY });
    const asAdmin = await reknock.admin.get(`${subscription.path}/secret?tenant_key=acme`);
    expect(asAdmin.body.private_key).toBe(PRIVATE_KEY);

    const { secret } = (await tenant.post(`${subscription.path}/secret/rotate`)).body;
    expect((await tenant.get(subscription.path)).body.public_key).toBe(secret);
    expect((await tenant.get(`${subscription.path}/secret`)).body).toEqual({
      secret,
      old_secrets: [PUBLIC_KEY],
    });
    await tenant.publish();
    expect([secret, PUBLIC_KEY].map((key) => isSignedFor(key, receiver.events[0]))).toEqual([true, true]);
    expect(JSON.stringify(reknock.logs)).not.toContain("whsk_");
  });

  test("takes over from an HMAC, which signs for a day more", async () => {
    const { reknock, tenant, receiver, subscription } = await startScene();
    const { public_key, version } = (await tenant.patch(subscription.path, { signing: "Ed25519" })).body;
    expect((await tenant.patch(subscription.path, { signing: "ed25519" })).body).toMatchObject({
      public_key,
      version,
    });
    await tenant.publish();
    await reknock.advance(DAY);
    await tenant.publish();
    const [during, after] = receiver.events;
    expect(new Verifier(subscription.secret).verify(during.body, during.headers)).toBeTruthy();
    expect([isSignedFor(public_key, during), isSignedFor(public_key, after)]).toEqual([true, true]);
    expect(signaturesOf(after)).toHaveLength(1);
    expect(auditsOf(reknock, "subscription.setting_changed")).toMatchObject([
      { setting: "signing", from: '"hmac"', to: '"ed25519"' },
      { setting: "secret" },
    ]);
  });

  test("cannot meet a format that signs with an HMAC, by any way in", async () => {
    const { reknock, tenant, receiver, subscription } = await startScene({
      subscription: { signing: "ed25519" },
    });
    await reknock.admin.put("/v1/formats/old", { ...HMAC_FORMAT, default: true });
    const formatted = await tenant.subscribe(receiver);
    for (const answer of [
      await tenant.post(SUBSCRIPTIONS, { url: receiver.url, signing: "ed25519" }),
      await tenant.patch(subscription.path, { format: "old" }),
      await tenant.patch(formatted.path, { secret: PRIVATE_KEY }),
      await tenant.post(`${formatted.path}/secret/rotate`, { signing: "ed25519" }),
    ])
      expect(faultsOf(answer)).toBe(
        "signing cannot be ed25519 with the format old, which signs with an HMAC",
      );
  });
});

describe("a format", () => {
  test("is the default one for a new subscription alone, and cannot be deleted under it", async () => {
    const { reknock, tenant, receiver, subscription } = await startScene();
    await reknock.admin.put("/v1/formats/old", { ...HMAC_FORMAT, default: true });
    const made = await tenant.subscribe(receiver);
    expect(made.format).toBe("old");
    expect((await tenant.patch(subscription.path, { description: "d" })).body.format).toBe("reknock");
    expect(faultsOf(await tenant.patch(made.path, { format: "olde" }))).toBe("format names no format");
    expect((await reknock.admin.delete("/v1/formats/old")).status).toBe(409);
    await tenant.patch(made.path, { format: "Standard" });
    expect((await reknock.admin.delete("/v1/formats/old")).status).toBe(204);
  });

  test("with no pings leaves its endpoint ACTIVE and unpinged, whatever changes", async () => {
    const { reknock, tenant, receiver } = await startScene({ answer: () => 500 });
    await reknock.admin.put("/v1/formats/quiet", { body: "{{data}}", pings: false });
    const pending = await tenant.subscribe(receiver, { verify: true });
    receiver.requests.length = 0;
    const { path, status } = await tenant.subscribe(receiver, { format: "quiet", verify: true });
    await tenant.patch(path, { status: "DISABLED" });
    const answers = [
      await tenant.patch(path, { url: `${receiver.url}/2`, status: "ACTIVE" }),
      await tenant.patch(path, { url: `${receiver.url}/3` }),
      await tenant.patch(pending.path, { format: "quiet" }),
    ];
    expect([status, ...answers.map(({ body }) => body.status)]).toEqual(Array(4).fill("ACTIVE"));
    expect((await tenant.post(`${path}/test`)).body.code).toBe("OWB0000126");
    await reknock.advance(DAY);
    expect(receiver.requests).toEqual([]);
  });
});
