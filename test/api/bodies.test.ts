import { brotliCompressSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { gatewayEvent } from "../../local/gateway.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { rawEvent } from "../support/examples.ts";
import { MINUTE, startScene } from "../support/reknock.ts";

const packed = (encoding) => ({ headers: encoding ? { "content-encoding": encoding } : {} });

test("a gzip body is unpacked, byte for byte", async () => {
  const { reknock, tenant, receiver } = await startScene();
  const body = gzipSync(`\uFEFF${rawEvent(tenant.eventOf(), '{"preço": 1.10}')}`);
  for (const encoding of ["gzip", "GZIP", "x-gzip"])
    expect((await reknock.admin.post("/v1/events", body, packed(encoding))).status).toBe(201);
  expect(receiver.events.filter(({ body }) => body.endsWith('{"preço": 1.10}}'))).toHaveLength(3);
});

test("a packed body that cannot be read is refused for its real cause", async () => {
  const { reknock, tenant } = await startScene();
  const json = JSON.stringify(tenant.eventOf());
  for (const [body, encoding, status, cause] of [
    [gzipSync(json), undefined, 400, "send it with Content-Encoding: gzip"],
    [gzipSync(json).subarray(0, 30), "gzip", 400, "is not valid gzip"],
    [brotliCompressSync(json), "br", 400, "only gzip"],
    [gzipSync(Buffer.from('"não"', "latin1")), "gzip", 400, "not valid UTF-8"],
    [gzipSync(Buffer.alloc(50_000_000, " ")), "gzip", 413, "once unpacked"],
  ]) {
    const answer = await reknock.admin.post("/v1/events", body, packed(encoding));
    expect([answer.status, answer.body.description]).toEqual([status, expect.stringContaining(cause)]);
  }
});

test("gzip that the gateway decoded as text is refused with the way round", async () => {
  const { reknock } = await startScene();
  const body = gzipSync("{}");
  const headers = {
    authorization: `Bearer ${ADMIN_TOKEN}`,
    "content-encoding": "gzip",
    "content-length": String(body.length),
  };
  const event = gatewayEvent({ method: "POST", target: "/v1/events", headers, body });
  const answer = await reknock.functions.api({ ...event, body: body.toString(), isBase64Encoded: false });
  expect([answer.statusCode, answer.body]).toEqual([
    400,
    expect.stringContaining("application/octet-stream"),
  ]);
});

test("an array of events is a batch, and the single route says so", async () => {
  const { reknock, tenant, receiver } = await startScene();
  const array = `[${rawEvent(tenant.eventOf(), "1.10")},\n7]`;
  const { results } = (await reknock.admin.post("/v1/events/batch", array)).body;
  expect(results).toMatchObject([{ webhooks: [{ status: "sent" }] }, { error: { code: "OWB0000100" } }]);
  expect(receiver.events[0].body).toContain(":1.10}");
  expect((await reknock.admin.post("/v1/events", array)).body.description).toContain("/v1/events/batch");
});

test("every request carries the event's time to the millisecond, and the body keeps it to the second", async () => {
  const { reknock, receiver, publishOne } = await startScene({
    answer: ({ attempt }) => (attempt > 1 ? 200 : 500),
  });
  for (const [event_datetime, time] of [
    ["2026-05-05T10:22:01.123456-03:00", "2026-05-05T13:22:01.123Z"],
    ["2026-05-05 13:22:01,5", "2026-05-05T13:22:01.500Z"],
    ["2026-05-05T13:22:01Z", "2026-05-05T13:22:01.000Z"],
  ]) {
    const { event_id } = await publishOne({ event_datetime });
    await reknock.advance(MINUTE);
    const requests = receiver.events.filter(({ id }) => id === event_id);
    expect(requests.map(({ headers }) => headers["reknock-event-time"])).toEqual([time, time]);
    expect(JSON.parse(requests[0].body).event_datetime).toBe("2026-05-05T13:22:01Z");
  }
});
