import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import type { Statement } from "../functions/store/statements.ts";
import { writeOf } from "./statements.ts";

// dynalite has no PartiQL, so each statement of a batch is handed to the action that does the same.

type Failure = Error & { body?: { __type: string } };
type Action = (store: object, input: object, done: (error?: Failure) => void) => void;

const load = createRequire(import.meta.url);
const putItem: Action = load("dynalite/actions/putItem");
const updateItem: Action = load("dynalite/actions/updateItem");

function actionFor(statement: Statement): [Action, input: object] {
  const { table: TableName, item, removed, read } = writeOf(statement);
  if (!read) return [putItem, { TableName, Item: item, Expected: { pk: { Exists: false } } }];
  const { pk, sk, ...fields } = item;
  const AttributeUpdates = Object.fromEntries([
    ...Object.entries(fields).map(([name, Value]) => [name, { Action: "PUT", Value }]),
    ...removed.map((name) => [name, { Action: "DELETE" }]),
  ]);
  return [updateItem, { TableName, Key: { pk, sk }, AttributeUpdates, Expected: { rev: { Value: read } } }];
}

async function execute(store: object, statement: Statement): Promise<object> {
  const [action, input] = actionFor(statement);
  const error = await new Promise<Failure | undefined>((done) => action(store, input, done));
  if (!error) return {};
  const unmet = action === putItem ? "DuplicateItem" : "ConditionalCheckFailed";
  const isUnmet = error.body?.__type.endsWith("ConditionalCheckFailedException");
  return { Error: { Code: isUnmet ? unmet : "ValidationError", Message: error.message } };
}

export function isBatch(request: IncomingMessage): boolean {
  return request.headers["x-amz-target"] === "DynamoDB_20120810.BatchExecuteStatement";
}

export async function answerBatch(
  store: object,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { Statements } = (await json(request)) as { Statements: Statement[] };
  const Responses = await Promise.all(Statements.map((statement) => execute(store, statement)));
  response.setHeader("content-type", "application/x-amz-json-1.0").end(JSON.stringify({ Responses }));
}
