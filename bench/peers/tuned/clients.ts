import {
  DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
  UpdateItemCommand,
} from "@aws-sdk/client-dynamodb";
import { marshall, unmarshall } from "@aws-sdk/util-dynamodb";
import type { Documents } from "../plain/clients.ts";

// The tuned peer is the plain one, bundled as ESM, with this file in place of its own clients.

export { post } from "../kept-alive.ts";

const client = new DynamoDBClient({ cacheMiddleware: true });

function bare<Input extends object>(input: Input): Input {
  const { Key, Item, ExpressionAttributeValues: values } = input as Record<string, object | undefined>;
  return {
    ...input,
    Key: Key && marshall(Key),
    Item: Item && marshall(Item),
    ExpressionAttributeValues: values && marshall(values),
  };
}

export const db: Documents = {
  async get(input) {
    const { Item } = await client.send(new GetItemCommand(bare(input)));
    return Item && unmarshall(Item);
  },
  async query(input) {
    const { Items = [] } = await client.send(new QueryCommand(bare(input)));
    return Items.map((item) => unmarshall(item));
  },
  put: (input) => client.send(new PutItemCommand(bare(input))),
  async update(input) {
    const { Attributes } = await client.send(new UpdateItemCommand(bare(input)));
    return Attributes && unmarshall(Attributes);
  },
};
