import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect } from "vitest";
import { newSigningSecret, sign } from "../../functions/model/signature.ts";
import { SNIPPETS } from "../../portal/endpoint/snippets.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { startScene } from "../support/reknock.ts";
import { testWith } from "./browser.ts";
import { findProgram } from "./chromium.ts";

/** Each takes rows of [secret, id, timestamp, signature, base64 of the body], and prints a verdict for each. */
const PROGRAMS = {
  "Node.js": {
    program: process.execPath,
    file: "check.mjs",
    source: (snippet, rows) => `${snippet}
for (const [secret, id, at, signature, body] of ${rows})
  console.log(verify(secret, { "webhook-id": id, "webhook-timestamp": at, "webhook-signature": signature }, Buffer.from(body, "base64")));`,
  },
  Python: {
    program: findProgram("python3"),
    file: "check.py",
    source: (snippet, rows) => `${snippet}
for secret, id, at, signature, body in ${rows}:
    print(verify(secret, {"webhook-id": id, "webhook-timestamp": at, "webhook-signature": signature}, base64.b64decode(body)))`,
  },
  Java: {
    program: findProgram("java"),
    file: "Webhooks.java",
    source: (snippet, rows) => `${snippet.trim().slice(0, -1)}
  public static void main(String[] args) throws Exception {
    for (String[] row : new String[][] ${rows.replaceAll("[", "{").replaceAll("]", "}")})
      System.out.println(verify(row[0], Map.of("webhook-id", row[1], "webhook-timestamp", row[2], "webhook-signature", row[3]), Base64.getDecoder().decode(row[4])));
  }
}`,
  },
};

for (const [language, snippet] of Object.entries(SNIPPETS)) {
  const { program, file, source } = PROGRAMS[language];
  testWith(program)(
    `the ${language} snippet accepts a real delivery under either secret, and nothing else`,
    async () => {
      const { tenant, receiver, subscription, publishOne } = await startScene();
      const { secret } = (await tenant.post(`${subscription.path}/secret/rotate`)).body;
      await publishOne({ event_data: { name: "João 😀" } });
      const { id, body, headers } = receiver.events[0];
      const real = {
        secret,
        id,
        at: headers["webhook-timestamp"],
        signature: headers["webhook-signature"],
        body,
      };
      const signedAt = (at) => ({ at: String(at), signature: sign([{ secret }], id, at, Buffer.from(body)) });
      const accepted = [{}, { secret: subscription.secret }];
      const refused = [
        { secret: newSigningSecret() },
        { id: "another" },
        { body: `${body} ` },
        { signature: "" },
        { signature: "v1,short" },
        { at: "soon" },
        signedAt(Number(real.at) - 600),
        signedAt(Number(real.at) + 600),
      ];
      const rows = [...accepted, ...refused]
        .map((change) => ({ ...real, ...change }))
        .map((row) => Object.values({ ...row, body: Buffer.from(row.body).toString("base64") }));
      const path = `${temporaryFolder()}/${file}`;
      writeFileSync(path, source(snippet, JSON.stringify(rows)));
      const verdicts = execFileSync(program, [path], { encoding: "utf8" }).trim().toLowerCase().split("\n");
      expect(verdicts).toEqual([...accepted.map(() => "true"), ...refused.map(() => "false")]);
    },
  );
}
