import { expect, test } from "vitest";
import { DynamoDb } from "../../functions/aws/dynamodb.ts";
import { swap } from "../../functions/store/revisions.ts";
import { Table } from "../../functions/store/table.ts";
import { LOCAL_AWS } from "../../local/deployment.ts";
import { startReknock } from "../support/reknock.ts";

/** `harm(operation, send)` stands between the table and DynamoDB. */
async function startTable(harm = (_operation, send) => send()) {
  const { storage, clock } = await startReknock();
  const dynamodb = new DynamoDb({ ...LOCAL_AWS, endpoint: storage.dynamodbEndpoint });
  const operations = [];
  const send = (command) => {
    operations.push(command.operation);
    return harm(command.operation, () => dynamodb.send(command));
  };
  const open = () => new Table({ send }, storage.tableName, clock);
  const table = open();
  const storeAll = (records) => Promise.all(records.map((record) => swap(table, record, (item) => item)));
  const readAll = (records) => Promise.all(records.map((record) => open().get(record)));
  return { storeAll, readAll, operations };
}

const itemsOf = (...names) => names.map((sk) => ({ pk: "test", sk, gone: 1, kept: "a" }));
const refusal = (name, httpStatusCode) =>
  Object.assign(new Error(name), { name, $metadata: { httpStatusCode } });

test("a batch replaces each item whole, and its values stay values", async () => {
  const { storeAll, readAll, operations } = await startTable();
  const stored = await storeAll(itemsOf("a", `b"' OR 1=1 --?`));
  const added = {
    bytes: Buffer.from([0, 255]),
    nested: { list: [1, "?", true] },
    status: `'}; REMOVE "kept"`,
  };
  const changed = await storeAll(stored.map(({ gone, ...item }) => ({ ...item, ...added })));
  expect(operations).toEqual(["BatchExecuteStatement", "BatchExecuteStatement"]);
  expect(await readAll(changed)).toEqual(changed);
});

test("each write of a batch wins or loses by itself, and of two for one item only one wins", async () => {
  const { storeAll } = await startTable();
  const [a, b] = await storeAll(itemsOf("a", "b"));
  await storeAll([a]);
  const results = await storeAll([a, b, b, ...itemsOf("a", "c")]);
  expect(results.map(Boolean)).toEqual([false, true, false, false, true]);
});

test("a batch that is sent twice knows its own writes", async () => {
  const { storeAll, readAll } = await startTable((_operation, send) => send().then(send));
  const changed = await storeAll(await storeAll(itemsOf("a", "b")));
  expect(await readAll(changed)).toEqual(changed);
});

test("where PartiQL is forbidden the items are put one by one, and where the table is down they are not", async () => {
  let error = refusal("AccessDeniedException", 400);
  const { storeAll, operations } = await startTable((operation, send) =>
    operation === "BatchExecuteStatement" ? Promise.reject(error) : send(),
  );
  expect((await storeAll(itemsOf("a", "b"))).map(Boolean)).toEqual([true, true]);
  error = refusal("InternalServerError", 500);
  await expect(storeAll(itemsOf("c", "d"))).rejects.toThrow("BatchExecuteStatement failed");
  expect(operations).toEqual(["BatchExecuteStatement", "PutItem", "PutItem", "BatchExecuteStatement"]);
});
