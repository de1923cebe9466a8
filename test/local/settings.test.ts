import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readConfig } from "../../functions/config/config.ts";
import { settingsFrom } from "../../local/settings.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { startReknock } from "../support/reknock.ts";

const from = (flags) => settingsFrom({ sweepEvery: 300, retentionDays: 30, ...flags });

test.each([
  ["http://proxy.example.com:3128", { url: "http://proxy.example.com:3128" }],
  ["HTTP://me:p%2Fw%3A@Proxy.Example.com:3128/", { url: "http://proxy.example.com:3128", login: "me:p/w:" }],
  ["https://me:p@ss 100%@[::1]:8443", { url: "https://[::1]:8443", login: "me:p@ss 100%" }],
  ["http://token@proxy.example.com", { url: "http://proxy.example.com", login: "token:" }],
])("--egress-proxy %s", (egressProxy, expected) => {
  expect(from({ egressProxy }).egressProxy).toEqual(expected);
});

test.each([
  "me:hunter2@proxy:3128",
  "socks5://me:hunter2@proxy",
  "http://me:1/hunter2@proxy",
  "http://me:#hunter2@proxy",
])("--egress-proxy %s is refused, and its password is not repeated", (egressProxy) => {
  expect(() => from({ egressProxy })).toThrow(/^--egress-proxy must be an http\(s\) URL(?!.*hunter2)/);
});

test("a proxy's login reaches the handlers as a secret, not in their environment", async () => {
  const { env, standIns } = await startReknock({ egressProxy: "http://me:hunter2@127.0.0.1:3128" });
  expect(JSON.stringify(env)).not.toContain("hunter2");
  const SecretId = readConfig(env).egressProxy.loginSecret;
  expect(standIns.secrets.get({ SecretId }).SecretString).toBe("me:hunter2");
});

test("payloads may be kept as long as the history, and no longer", () => {
  expect(from({ payloadRetentionDays: 30 }).settings).toMatchObject({ payloadRetentionDays: 30 });
  expect(() => from({ payloadRetentionDays: 31 })).toThrow(
    /--payload-retention-days must not be above .* 30 days/,
  );
});

test("an archive that could not work is refused at the start, with the cause", () => {
  const file = join(temporaryFolder(), "a-file");
  writeFileSync(file, "");
  expect(() => from({ archive: file })).toThrow(`The archive folder ${file} cannot be written`);
  expect(() => from({ archivePayloads: true })).toThrow("--archive-payloads needs --archive");
  expect(() => from({ archive: file, dynamodbEndpoint: "http://127.0.0.1:8000" })).toThrow(
    "cannot go with --dynamodb-endpoint",
  );
});
