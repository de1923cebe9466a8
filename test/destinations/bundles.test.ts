import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, runProgram } from "../support/docs.ts";
import { startDestination } from "./support.ts";

const CLIENTS = ["AWSSecurityTokenServiceV20110615", "AWSEvents", "AmazonSQS"];

test.for(["api", "worker", "ingest"])(
  "a cold start of the %s function loads none of the destinations' clients",
  (name) => {
    const folder = join(ROOT, "dist/functions", name);
    const read = (file) => readFileSync(join(folder, file), "utf8");
    const eager = new Set(["index.mjs"]);
    for (const file of eager)
      for (const [, chunk] of read(file).matchAll(/(?:import|from) ?"\.\/([^"]+)"/g)) eager.add(chunk);
    const clientsIn = (files) =>
      CLIENTS.filter((client) => files.some((file) => read(file).includes(client)));
    expect(clientsIn([...eager])).toEqual([]);
    expect(clientsIn(readdirSync(folder))).toEqual(CLIENTS);
  },
);

test.for(["sqs", "eventbridge"])("the bundle that is deployed sends to %s", async (type) => {
  const { reknock, tenant, subscribe, events } = await startDestination(type);
  await subscribe();
  const { ingest } = reknock.standIns.queues;
  const event = { Records: [ingest.recordOf(ingest.send(JSON.stringify(tenant.eventOf())))] };
  const input = `
    const { handler } = await import(${JSON.stringify(join(ROOT, "dist/functions/ingest/index.mjs"))});
    await handler(${JSON.stringify(event)}, { getRemainingTimeInMillis: () => 40_000 });
    process.exit();`;
  const env = {
    ...reknock.env,
    AWS_REGION: "us-east-1",
    AWS_ACCESS_KEY_ID: "local",
    AWS_SECRET_ACCESS_KEY: "local",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_IGNORE_CONFIGURED_ENDPOINT_URLS: "false",
    AWS_ENDPOINT_URL: reknock.standInsUrl,
    AWS_ENDPOINT_URL_DYNAMODB: reknock.storage.dynamodbEndpoint,
  };
  const { stdout, stderr } = await runProgram(process.execPath, ["--input-type=module"], { env, input });
  expect(events(), stdout + stderr).toHaveLength(1);
});
