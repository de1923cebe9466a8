import { randomUUID } from "node:crypto";
import * as sdk from "@aws-sdk/client-dynamodb";
import { expect, onTestFinished, test } from "vitest";
import { LOCAL_AWS } from "../../local/deployment.ts";
import { startDynalite } from "../../local/dynalite.ts";
import { ensureTable } from "../../local/table.ts";
import { fromLine, toLine } from "../format/sample.ts";
import { scenarioOf } from "./scenario.ts";
import { simulator } from "./simulate.ts";
import { DynamoDb } from "./world/dynamodb.ts";

const COMMANDS = { ...sdk };

const sorted = (items) => items?.toSorted((a, b) => (a.pk.S + a.sk.S).localeCompare(b.pk.S + b.sk.S));

/** What the store looks at. A batch has no order, and nor have entries of an index that share a key. */
function essence(input, { Item, Items, Responses, Attributes, LastEvaluatedKey }) {
  if (input.Statements) return Responses.map((response) => response.Error?.Code);
  const items = Responses
    ? sorted(Object.values(Responses)[0])
    : input.IndexName === "due"
      ? sorted(Items)
      : Items;
  return JSON.parse(toLine({ Item, items, Attributes, more: LastEvaluatedKey !== undefined }));
}

test("the simulated table answers the product's own requests as dynalite does", async () => {
  const embedded = process.env.TEST_DYNAMODB_ENDPOINT ? undefined : await startDynalite();
  const client = new sdk.DynamoDBClient({
    ...LOCAL_AWS,
    endpoint: embedded?.url ?? process.env.TEST_DYNAMODB_ENDPOINT,
  });
  onTestFinished(async () => {
    client.destroy();
    await embedded?.close();
  });
  const simulate = simulator();
  const seen = new Set();
  const wanted = [
    "PutItem",
    "UpdateItem",
    "DeleteItem",
    "GetItem",
    "BatchGetItem",
    "BatchWriteItem",
    "BatchExecuteStatement",
    "Query",
    "refusal",
  ];

  for (let seed = 1; seed <= 3 || (wanted.some((kind) => !seen.has(kind)) && seed <= 30); seed++) {
    const scenario = scenarioOf(seed);
    const commands = [...scenario.commands, { do: "remakeTenant", afterMs: 0 }];
    const { requests } = await simulate({ ...scenario, commands, realSdk: false }, { traced: true });
    const TableName = `test-${randomUUID()}`;
    await ensureTable(client, TableName);
    const simulated = new DynamoDb();
    for (const { operation, input: sent } of requests) {
      const recorded = fromLine(JSON.stringify(sent).replaceAll('\\"simulated\\"', `\\"${TableName}\\"`));
      const input = recorded.RequestItems
        ? { RequestItems: { [TableName]: Object.values(recorded.RequestItems)[0] } }
        : { ...recorded, TableName };
      const [expected, actual] = await Promise.all(
        [
          client.send(new COMMANDS[`${operation}Command`](input)),
          (async () => simulated[operation](input))(),
        ].map((answer) =>
          answer.then(
            (output) => essence(input, output),
            (error) => error.type ?? error.name,
          ),
        ),
      );
      expect(actual, `${operation} ${JSON.stringify(input)}`).toEqual(expected);
      seen.add(operation);
      if (typeof expected === "string") seen.add("refusal");
    }
  }
  expect([...seen].sort()).toEqual(wanted.sort());
});
