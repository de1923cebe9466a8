import { cpSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Webhook as Verifier } from "standardwebhooks";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { FORMAT_VERSION } from "../../functions/config/version.ts";
import { DataFolder } from "../../local/data-folder.ts";
import { apiAt } from "../support/api.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { DAY, HOUR, startReknock } from "../support/reknock.ts";
import { recordSample, writeSample } from "./record.ts";
import { openFolder, putItems, readSample } from "./sample.ts";

// samples/N is what format N really stored. Once a release has used it, it is never recorded again: a change
// of format gets the next number, and a sample of its own from `RECORD=1 npx vitest run test/format/`.
const SAMPLES = fileURLToPath(new URL("samples", import.meta.url));

function attributesOf({ items, messages }) {
  const names = [
    ...items.flatMap((item) => Object.keys(item).map((name) => `${item.pk.S[0]} ${name}`)),
    ...messages.flatMap(({ body }) => Object.keys(JSON.parse(body)).map((name) => `timer ${name}`)),
  ];
  return [...new Set(names)].sort();
}

test("the newest sample has every attribute that this release writes", async () => {
  const today = await recordSample();
  if (process.env.RECORD) await writeSample(`${SAMPLES}/${FORMAT_VERSION}`, today);
  expect(attributesOf(readSample(`${SAMPLES}/${FORMAT_VERSION}`))).toEqual(attributesOf(today));
});

describe.each(readdirSync(SAMPLES))("format %s", (version) => {
  const sample = () => readSample(`${SAMPLES}/${version}`);

  async function expectSameAnswers(url) {
    const { answers, token, revoked } = sample().known;
    for (const [path, body] of Object.entries(answers))
      expect((await apiAt(url).get(path)).body, path).toMatchObject(body);
    expect((await apiAt(url, token).get("/v1/stats")).status).toBe(200);
    expect((await apiAt(url, revoked).post("/v1/events", {})).status).toBe(401);
  }

  /** The endpoints in the sample are gone, so a healthy one takes their place. */
  async function restore() {
    const { items, known } = sample();
    const reknock = await startReknock();
    reknock.clock.at = known.at;
    const receiver = await reknock.receiver();
    const moved = items.map((item) => (item.url ? { ...item, url: { S: receiver.url } } : item));
    return { reknock, receiver, items, moved };
  }

  async function expectOpenWorkDone({ reknock, receiver }) {
    for (const tenant of ["acme", "busy"]) {
      const { body } = await reknock.admin.get(`/v1/stats?tenant_key=${tenant}`);
      expect(body.totals).toMatchObject({ on_queue: 0, pending_shipment: 0 });
    }
    const events = receiver.events.filter(({ headers }) => headers["reknock-tenant"] !== "busy");
    expect(events.map(({ id }) => id).sort()).toEqual([
      "6F9619FF-8B86-4011-B42D-00C04FC964FF",
      "failed",
      "held",
      "limited-1",
      "retried",
    ]);
  }

  test("its table gives the answers that it gave when it was written", async () => {
    const { reknock, items } = await restore();
    await putItems(reknock, items);
    await expectSameAnswers(reknock.url);
  });

  test("its queued timers finish its open work, signed with its secrets", async () => {
    const { reknock, receiver, moved } = await restore();
    await putItems(reknock, moved);
    for (const { queue, body, visibleAt } of sample().messages)
      reknock.standIns.queues[queue].send(body, (visibleAt - reknock.clock.at) / 1000);
    await reknock.advance(HOUR);
    await expectOpenWorkDone({ reknock, receiver });

    const { secret } = Object.values(sample().known.answers).find((answer) => answer.secret);
    const { body, headers, at } = receiver.events.find(({ id }) => id.startsWith("6F96"));
    vi.setSystemTime(at);
    onTestFinished(() => void vi.useRealTimers());
    expect(new Verifier(secret).verify(body, headers)).toMatchObject({ event_data: { n: 1 } });
    expect(headers["x-key"]).toBe("sample");
  });

  test("its table alone is enough to finish its open work, as after a restore", async () => {
    const { reknock, receiver, moved } = await restore();
    await putItems(reknock, moved);
    await reknock.sweep({ horizonSeconds: (8 * DAY) / 1000 });
    await reknock.advance(HOUR);
    await expectOpenWorkDone({ reknock, receiver });
  });

  test("its local data folder opens", async () => {
    const folder = new DataFolder(temporaryFolder());
    cpSync(`${SAMPLES}/${version}/data-folder`, folder.path, { recursive: true });
    const { deployment, close } = await openFolder(folder, sample().known.at);
    onTestFinished(close);
    await expectSameAnswers(deployment.url);
    expect(folder.readServer()).toMatchObject({ adminToken: folder.secret("admin-token") });
  });
});

test("an item or a timer of a later format is refused, and left for the release that can read it", async () => {
  const { items, messages } = readSample(`${SAMPLES}/${FORMAT_VERSION}`);
  const reknock = await startReknock();
  const tenant = items.find(({ pk }) => pk.S === "T#acme");
  await putItems(reknock, [{ ...tenant, v: { N: String(FORMAT_VERSION + 1) } }]);
  expect((await reknock.admin.put("/v1/tenants/acme", { name: "Renamed" })).status).toBe(500);

  const body = JSON.stringify({ ...JSON.parse(messages[0].body), v: FORMAT_VERSION + 1 });
  expect(await reknock.functions.worker({ Records: [{ messageId: "later", body }] })).toEqual({
    batchItemFailures: [{ itemIdentifier: "later" }],
  });
});
