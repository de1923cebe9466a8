import type * as sdk from "@aws-sdk/client-dynamodb";
import { DynamoDBClient, GetItemCommand } from "@aws-sdk/client-dynamodb";
import { JsonService } from "./json-service.ts";

/** One of the SDK's types as it travels in JSON, where bytes are base64. */
export type Wire<T> = T extends Uint8Array ? string : T extends object ? { [K in keyof T]: Wire<T[K]> } : T;

interface Operations {
  GetItem: [sdk.GetItemInput, sdk.GetItemOutput];
  BatchGetItem: [sdk.BatchGetItemInput, sdk.BatchGetItemOutput];
  Query: [sdk.QueryInput, sdk.QueryOutput];
  PutItem: [sdk.PutItemInput, sdk.PutItemOutput];
  UpdateItem: [sdk.UpdateItemInput, sdk.UpdateItemOutput];
  DeleteItem: [sdk.DeleteItemInput, sdk.DeleteItemOutput];
  BatchWriteItem: [sdk.BatchWriteItemInput, sdk.BatchWriteItemOutput];
  BatchExecuteStatement: [sdk.BatchExecuteStatementInput, sdk.BatchExecuteStatementOutput];
}

export type Operation = keyof Operations;
export type Input<Name extends Operation> = Wire<Operations[Name][0]>;
export type Output<Name extends Operation> = Wire<Operations[Name][1]>;

export class DynamoDb extends JsonService<{ [Name in Operation]: [Input<Name>, Output<Name>] }> {
  constructor(config: sdk.DynamoDBClientConfig) {
    super(new DynamoDBClient(config).config, {
      signingName: "dynamodb",
      contentType: "application/x-amz-json-1.0",
      target: "DynamoDB_20120810",
      command: GetItemCommand,
    });
  }
}
