import { Resolver } from "node:dns/promises";
import { expect, test } from "vitest";
import { dnsResolver, permittedAddresses } from "../../functions/destinations/http/resolver.ts";
import { startNameServer } from "./name-server.ts";
import { startSender, startServer, toLoopback } from "./servers.ts";

const ANYWHERE = { publicOnly: false, allowedRanges: [] };

async function lookUp(records) {
  const { address } = await startNameServer(records ? { "hooks.test": records } : {});
  // Longer than a test may take, so that waiting for a silent server fails it.
  const client = new Resolver({ timeout: 600_000, tries: 1 });
  client.setServers([address]);
  return permittedAddresses(dnsResolver(client), ANYWHERE, "hooks.test")
    .catch((error) => error.message)
    .finally(() => client.cancel());
}

test.for([
  ["A records alone", { A: ["127.0.0.1", "127.0.0.2"] }, ["127.0.0.1", "127.0.0.2"]],
  ["AAAA records alone", { AAAA: ["::1"] }, ["::1"]],
  ["no answer about AAAA", { A: ["127.0.0.1"], AAAA: "silent" }, ["127.0.0.1"]],
  ["an error about AAAA", { A: ["127.0.0.1"], AAAA: "fails" }, ["127.0.0.1"]],
  ["an error about A", { A: "fails", AAAA: ["::1"] }, ["::1"]],
  ["errors about both", { A: "fails", AAAA: "fails" }, "DNS lookup of hooks.test failed (ESERVFAIL)"],
  ["no records", {}, "DNS lookup failed: hooks.test does not resolve"],
  ["no such name", undefined, "DNS lookup failed: hooks.test does not resolve"],
])("a name server that has %s", async ([, records, expected]) => {
  expect(await lookUp(records)).toEqual(expected);
});

test("IPv4 is dialled first, and then the families take turns", async () => {
  const found = ["::2", "::3", "::4", "127.0.0.1", "127.0.0.2"];
  const resolver = async () => found.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
  expect(await permittedAddresses(resolver, ANYWHERE, "hooks.test")).toEqual([
    "127.0.0.1",
    "::2",
    "127.0.0.2",
    "::3",
    "::4",
  ]);
});

test("a timeout while the connection is still being made ends the attempt, and nothing else", async () => {
  const server = await startServer();
  let answer;
  const resolver = () =>
    new Promise((resolve) => {
      answer = resolve;
    });
  const { failure } = await startSender({ resolver })(server.url, { timeoutMs: 10 });
  answer(toLoopback());
  // The aborted request's error is emitted by now. Thrown from its listener, it would end the process.
  await new Promise(setImmediate);
  expect([failure.code, server.connections]).toEqual(["timeout", 0]);
});
