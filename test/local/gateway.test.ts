import { expect, onTestFinished, test } from "vitest";
import { gatewayServer } from "../../local/gateway.ts";
import { listen } from "../../local/listen.ts";

test.for(["/console", "/portal/scripts/a1b2.js"])(
  "%s reaches the function, and bytes come back whole",
  async (path) => {
    const bytes = Buffer.from([0x1f, 0x8b, 0xff, 0x00]);
    const gateway = await listen(
      gatewayServer(async ({ rawPath }) => ({
        statusCode: 200,
        headers: { "x-path": rawPath },
        body: bytes.toString("base64"),
        isBase64Encoded: true,
      })),
    );
    onTestFinished(gateway.close);
    const response = await fetch(gateway.url + path);
    expect([response.headers.get("x-path"), Buffer.from(await response.arrayBuffer())]).toEqual([
      path,
      bytes,
    ]);
  },
);
