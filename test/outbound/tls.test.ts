import { writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../local/listen.ts";
import { createTenant } from "../support/api.ts";
import { startDevServer, temporaryFolder } from "../support/dev-server.ts";
import { startReceiver } from "../support/receiver.ts";
import { certify } from "./certify.ts";

test("only a trusted, current certificate for the right name is accepted, and each fault is named", async () => {
  const root = certify({ name: "Test root" });
  const issuer = certify({ name: "Test intermediate", issuer: root });
  const trusted = join(temporaryFolder(), "root.pem");
  writeFileSync(trusted, root.cert);
  const { url } = await startDevServer({ env: { NODE_EXTRA_CA_CERTS: trusted } });
  const tenant = await createTenant(url, "acme");

  const leaf = (fields) => certify({ name: "Test receiver", host: "localhost", issuer, ...fields });
  const chained = ({ key, cert }) => ({ key, cert: cert + issuer.cert });
  const servers = [
    chained(leaf()),
    chained(leaf({ endsInDays: -1 })),
    leaf({ issuer: undefined }),
    chained(leaf({ host: "other.invalid" })),
    leaf(),
  ];
  for (const { key, cert } of servers) {
    const server = await listen(createServer({ key, cert }, (_request, response) => response.end()));
    onTestFinished(server.close);
    await tenant.subscribe({ url: server.url.replace("http://127.0.0.1", "https://localhost") });
  }
  await tenant.subscribe({ url: (await startReceiver()).url.replace("http:", "https:") });

  expect((await tenant.publish()).webhooks.map(({ last_error }) => last_error)).toEqual([
    null,
    "TLS: the certificate has expired",
    "TLS: the certificate is self-signed",
    "TLS: the certificate is for another host name",
    "TLS: the certificate's issuer is unknown; the server may be missing an intermediate certificate",
    expect.stringContaining("check that the port serves HTTPS"),
  ]);
});
