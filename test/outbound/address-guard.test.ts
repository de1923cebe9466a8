import { describe, expect, test } from "vitest";
import {
  addressPolicyFor,
  refuseAddress,
  refuseUrl,
} from "../../functions/destinations/http/address-guard.ts";
import { permittedAddresses } from "../../functions/destinations/http/resolver.ts";
import { startReknock, startScene } from "../support/reknock.ts";

// Addresses other than loopback are given only to functions that open no socket.

const PUBLIC_ONLY = { publicOnly: true, allowedRanges: [] };
const LINK_LOCAL = [
  "169.254.169.254",
  "169.254.0.1",
  "fe80::1",
  "::ffff:a9fe:a9fe",
  "64:ff9b::a9fe:a9fe",
  "fd00:ec2::254",
];

describe("as a pure function", () => {
  test.each([
    ...[
      "0.0.0.0",
      "0.1.2.3",
      "10.0.0.1",
      "100.64.0.1",
      "127.0.0.1",
      "172.16.0.1",
      "172.31.255.255",
      "192.0.0.1",
      "192.168.1.1",
    ],
    ...["198.18.0.1", "192.0.2.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"],
    ...[
      "::",
      "::1",
      "::7f00:1",
      "::ffff:10.0.0.1",
      "64:ff9b::a00:1",
      "64:ff9b:1::1",
      "2002:a00:1::",
      "2001::1",
      "2001:db8::1",
      "fc00::1",
      "fec0::1",
      "ff02::1",
    ],
    ...LINK_LOCAL,
  ])("%s is not public", (address) => {
    expect(refuseAddress(address, PUBLIC_ONLY)).toBeDefined();
  });

  test.each([
    "8.8.8.8",
    "172.32.0.1",
    "100.128.0.1",
    "2606:4700::1111",
    "::ffff:8.8.8.8",
    "64:ff9b::808:808",
  ])("%s is public", (address) => {
    expect(refuseAddress(address, PUBLIC_ONLY)).toBeUndefined();
  });

  test.each(LINK_LOCAL)("%s is refused whatever is allowed", (address) => {
    expect(refuseAddress(address, { publicOnly: false, allowedRanges: ["0.0.0.0/0", "::/0"] })).toBe(
      "a link-local address",
    );
  });

  test("a private range is open only to the tenants named with it", () => {
    const config = { publicOnly: true, privateRanges: [{ cidr: "10.1.0.0/16", tenants: ["inside"] }] };
    const allowed = (tenant, address) => !refuseAddress(address, addressPolicyFor(config, tenant));
    expect([allowed("inside", "10.1.2.3"), allowed("inside", "::ffff:10.1.2.3")]).toEqual([true, true]);
    expect([allowed("inside", "10.2.0.1"), allowed("outside", "10.1.2.3")]).toEqual([false, false]);
  });

  test("plain http is refused even to a public name", () => {
    expect(refuseUrl(new URL("http://example.com"), PUBLIC_ONLY)).toContain("https");
  });

  test("one private address among a name's public ones blocks it", async () => {
    const resolver = async () => ["8.8.8.8", "10.0.0.1"].map((address) => ({ address, family: 4 }));
    const error = await permittedAddresses(resolver, PUBLIC_ONLY, "example.com").catch((thrown) => thrown);
    expect(error).toMatchObject({
      kind: "blocked_address",
      message: "Blocked: what example.com resolves to is not a public address",
    });
  });
});

describe("when only public addresses are allowed", () => {
  test("loopback is refused however it is written", async () => {
    const tenant = await (await startReknock({ settings: { publicOnly: true } })).tenant();
    for (const host of [
      "127.0.0.1",
      "[::ffff:7f00:1]",
      "2130706433",
      "127.1",
      "0x7f.1",
      "0177.0.0.1",
      "[::1]",
      "LOCALHOST.",
      "a.localhost",
    ]) {
      const { status, body } = await tenant.post("/v1/webhook-subscriptions", {
        url: `https://${host}:1/`,
        verify: false,
      });
      expect([host, status, body.errors]).toMatchObject([host, 400, [{ field: "url" }]]);
    }
  });

  test("a name is checked at each connection, and an allowed tenant gets through", async () => {
    const privateRanges = [{ cidr: "127.0.0.0/8", tenants: ["inside"] }];
    const reknock = await startReknock({ settings: { publicOnly: true, privateRanges } });
    const errorFor = async (key) => {
      const tenant = await reknock.tenant(key);
      await tenant.subscribe({ url: "https://hooks.loopback.test:1/" });
      return (await tenant.publish()).webhooks[0].last_error_code;
    };
    expect([await errorFor("outside"), await errorFor("inside")]).toEqual([
      "blocked_address",
      "connection_refused",
    ]);
  });

  test("a URL saved under looser rules is refused when it is used", async () => {
    const { reknock, receiver } = await startScene();
    const strict = await startReknock({ sharing: reknock, settings: { publicOnly: true } });
    expect((await (await strict.tenant()).publish()).webhooks[0].last_error_code).toBe("blocked_address");
    expect(receiver.requests).toEqual([]);
  });
});
