import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import * as documents from "@aws-sdk/lib-dynamodb";
import { TIMEOUT_MS } from "../common.ts";

type Item = Record<string, unknown>;

export interface Documents {
  get(input: documents.GetCommandInput): Promise<Item | undefined>;
  query(input: documents.QueryCommandInput): Promise<Item[]>;
  put(input: documents.PutCommandInput): Promise<unknown>;
  update(input: documents.UpdateCommandInput): Promise<Item | undefined>;
}

const client = documents.DynamoDBDocumentClient.from(new DynamoDBClient({}));

export const db: Documents = {
  get: async (input) => (await client.send(new documents.GetCommand(input))).Item,
  query: async (input) => (await client.send(new documents.QueryCommand(input))).Items ?? [],
  put: (input) => client.send(new documents.PutCommand(input)),
  update: async (input) => (await client.send(new documents.UpdateCommand(input))).Attributes,
};

export async function post(url: string, headers: Record<string, string>, body: string): Promise<number> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
  await response.text();
  return response.status;
}
