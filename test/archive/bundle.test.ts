import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import S3rver from "s3rver";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../local/listen.ts";
import { s3Server } from "../../local/stand-ins/s3.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { ROOT, runProgram } from "../support/docs.ts";
import { filesIn, startArchiveScene } from "./support.ts";

const BUNDLES = join(ROOT, "dist/functions");

/** The bundle that CDK would upload, in a process of its own. */
async function invokeBundle({ env, storage }, s3Url, event) {
  const program = `
    const { handler } = await import(${JSON.stringify(join(BUNDLES, "archiver/index.mjs"))});
    const answer = await handler(${JSON.stringify(event)}, { getRemainingTimeInMillis: () => 300_000 });
    process.stdout.write(JSON.stringify(answer), () => process.exit());`;
  const { stdout, stderr } = await runProgram(process.execPath, ["--input-type=module"], {
    input: program,
    env: {
      ...env,
      REKNOCK_ARCHIVE: JSON.stringify({ bucket: "audit", prefix: "webhooks/", payloads: false }),
      AWS_ACCESS_KEY_ID: "S3RVER",
      AWS_SECRET_ACCESS_KEY: "S3RVER",
      AWS_ENDPOINT_URL: storage.dynamodbEndpoint,
      AWS_ENDPOINT_URL_S3: s3Url,
    },
  });
  expect(stdout.split("\n").at(-1), stderr).toBe('{"state":{}}');
}

test("the bundle stores in s3rver the very file that a local run puts in its folder", async () => {
  const { reknock, tenant, archived, folder } = await startArchiveScene();
  const server = new S3rver({
    address: "127.0.0.1",
    port: 0,
    silent: true,
    directory: temporaryFolder(),
    configureBuckets: [{ name: "audit" }],
  });
  const url = `http://127.0.0.1:${(await server.run()).port}`;
  onTestFinished(() => server.close());
  await tenant.publishMany(3);
  const { event } = await reknock.stream.next();
  await invokeBundle(reknock, url, { ...event, shardId: "other" });
  await archived();

  const [{ key, bytes }] = filesIn(folder);
  const stored = await fetch(`${url}/audit/${key.replace(event.shardId, "other")}`);
  expect(String(gunzipSync(await stored.arrayBuffer()))).toBe(String(gunzipSync(bytes)));
  expect(BigInt(stored.headers.get("x-amz-meta-through"))).toBe(
    BigInt(event.Records.at(-1).dynamodb.SequenceNumber),
  );
});

test("the bundle goes on from a file that a crashed call has left", async () => {
  const { reknock, tenant, folder } = await startArchiveScene();
  await tenant.publishMany(3);
  const { event } = await reknock.stream.next();
  reknock.aws.breakWhen(({ operation }) => operation === "PutItem");
  await expect(
    reknock.functions.archiver({ ...event, Records: event.Records.slice(0, 2) }),
  ).rejects.toThrow();
  const bucket = await listen(s3Server(folder));
  onTestFinished(bucket.close);
  await invokeBundle(reknock, bucket.url, event);
  expect(filesIn(folder).map(({ lines }) => lines.length)).toEqual([2, 1]);
});

test("no other function's bundle holds any of the archive", () => {
  const mentions = (name) =>
    readdirSync(join(BUNDLES, name)).some((file) =>
      /REKNOCK_ARCHIVE|S3Client|jsonl\.gz|OldImage|shard#/.test(
        readFileSync(join(BUNDLES, name, file), "utf8"),
      ),
    );
  expect(readdirSync(BUNDLES).filter(mentions)).toEqual(["archiver"]);
});

test("the stand-in writes nothing outside its folder", async () => {
  const parent = temporaryFolder();
  const bucket = await listen(s3Server(join(parent, "archive")));
  onTestFinished(bucket.close);
  const { status } = await fetch(`${bucket.url}/archive/..%2Fescaped`, { method: "PUT", body: "x" });
  expect([status, readdirSync(parent)]).toEqual([400, []]);
});
