import { expect, test } from "vitest";
import { WriteMeter } from "../../local/write-units.ts";
import { ASYNC } from "../support/api.ts";
import { SECOND } from "../support/reknock.ts";
import { readyFormat, startFormatScene } from "./support.ts";

const SMALL = JSON.stringify({ note: "x".repeat(289) });

const readsOfFormats = ({ calls }) => calls.filter(({ input }) => JSON.stringify(input).includes('"F#'));

test("a warm publish in a format takes the same four round trips and five write units", async () => {
  const { reknock, publish } = await startFormatScene(readyFormat("stripe"));
  const { aws } = reknock;
  await publish(SMALL);
  const meter = new WriteMeter();
  aws.intercept = async (call, send) => {
    const result = await send();
    meter.record(call.operation, call.input, result.response.statusCode === 200);
    return result;
  };
  aws.reset();
  expect((await publish(SMALL)).status).toBe("sent");
  expect(aws.calls.map(({ round, operation }) => `${round} ${operation}`).sort()).toEqual([
    "1 GetItem",
    "2 BatchGetItem",
    "2 PutItem",
    "3 PutItem",
    "4 PutItem",
  ]);
  expect(meter.units).toBe(5);
});

test("a batch reads the current format once", async () => {
  const { reknock, tenant, publish } = await startFormatScene(readyFormat("stripe"));
  await publish();
  reknock.aws.reset();
  await tenant.publishMany(100);
  expect(readsOfFormats(reknock.aws)).toHaveLength(1);
});

test.for(["reknock", "standard"])(
  "an endpoint in %s reads no format, though its neighbour has one",
  async (format) => {
    const { reknock, receiver, publish } = await startFormatScene(readyFormat("stripe"));
    const other = await reknock.tenant("other");
    await other.subscribe(receiver, { format });
    await publish();
    reknock.aws.reset();
    await other.publish();
    await other.publish({}, ASYNC);
    await reknock.advance(5 * SECOND);
    expect(await other.count("status=sent")).toBe(2);
    expect(readsOfFormats(reknock.aws)).toEqual([]);
  },
);
