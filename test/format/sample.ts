import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PutItemCommand } from "@aws-sdk/client-dynamodb";
import { deployLocally } from "../../local/deployment.ts";
import { startDynalite } from "../../local/dynalite.ts";
import { manualClock } from "../support/clock.ts";

/** Items are in DynamoDB's own JSON, with binary values in base64. */
export function toLine(row) {
  return `${JSON.stringify(row, (_name, value) => (value?.B ? { B: Buffer.from(value.B).toString("base64") } : value))}\n`;
}

export function fromLine(line) {
  return JSON.parse(line, (name, value) => (name === "B" ? Buffer.from(value, "base64") : value));
}

export function readSample(path) {
  const read = (name) =>
    readFileSync(join(path, `${name}.jsonl`), "utf8")
      .trim()
      .split("\n")
      .map(fromLine);
  return { items: read("items"), messages: read("messages"), known: read("known")[0] };
}

export async function putItems({ dynamodb, env }, items) {
  for (const Item of items) await dynamodb.send(new PutItemCommand({ TableName: env.REKNOCK_TABLE, Item }));
}

/** Opens a data folder as `reknock dev` does, but with the clock stopped and nothing delivering. */
export async function openFolder(folder, at) {
  const table = await startDynalite(folder.tablePath);
  const deployment = await deployLocally({
    dynamodbEndpoint: table.url,
    adminToken: folder.secret("admin-token"),
    encryptionKey: folder.secret("encryption-key"),
    clock: manualClock(at),
    writeLog() {},
  });
  return { deployment, close: () => deployment.close().then(table.close) };
}
