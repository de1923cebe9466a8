import type * as sdk from "@aws-sdk/client-dynamodb";
import { DynamoDBClient, GetItemCommand } from "@aws-sdk/client-dynamodb";
import { getEndpointFromInstructions } from "@smithy/core/endpoints";
import { HttpRequest } from "@smithy/core/protocols";
import { isThrottlingError, retryMiddleware } from "@smithy/core/retry";
import aws4 from "aws4";
import { once } from "../async/once.ts";
import type { SdkError } from "./fault.ts";
import type { AwsResponse } from "./http.ts";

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

interface Command<Name extends Operation> {
  operation: Name;
  input: Input<Name>;
  /** Hears of each try that is throttled, although a later one may succeed. */
  onThrottled?(): void;
}

/** With the name and status that the SDK's retry strategy goes by. */
function errorOf(statusCode: number, text: string): SdkError {
  // What stands in front of a service may answer in HTML.
  const fields: Record<string, string> = text.startsWith("{") ? JSON.parse(text) : {};
  const { __type = "Unknown", message, Message } = fields;
  return Object.assign(new Error(message ?? Message ?? `HTTP ${statusCode}`), {
    name: __type.replace(/^.*#|:.*$/g, ""),
    $metadata: { httpStatusCode: statusCode },
  }) as SdkError;
}

/**
 * DynamoDB's JSON protocol, spoken directly. Every webhook makes several of these calls, and the SDK's own
 * serialiser and signer would take most of its CPU time. The endpoint, credentials and retries are the SDK's.
 */
export class DynamoDb {
  private readonly config: DynamoDBClient["config"];

  private readonly locate = once(async () => ({
    url: (await getEndpointFromInstructions({}, GetItemCommand, { ...this.config })).url,
    region: await this.config.region(),
  }));

  constructor(config: sdk.DynamoDBClientConfig) {
    this.config = new DynamoDBClient(config).config;
  }

  /** `options` are for the request handler, as in the SDK's own `send`. */
  async send<Name extends Operation>(
    { operation, input, onThrottled }: Command<Name>,
    options: object = {},
  ): Promise<Output<Name>> {
    // A signature is good for five minutes, which covers every retry.
    const request = await this.sign(operation, JSON.stringify(input));
    const withRetries = retryMiddleware(this.config)(() => this.exchange(request, options, onThrottled), {});
    return (await withRetries({ input, request: undefined })).response as Output<Name>;
  }

  private async sign(operation: Operation, body: string): Promise<HttpRequest> {
    const { url, region } = await this.locate();
    const { protocol, hostname, host, port, pathname: path } = url;
    const headers = {
      host,
      "content-type": "application/x-amz-json-1.0",
      "x-amz-target": `DynamoDB_20120810.${operation}`,
    };
    const request = { method: "POST", path, headers, body };
    const signed = aws4.sign({ service: "dynamodb", region, ...request }, await this.config.credentials());
    return new HttpRequest({
      ...request,
      protocol,
      hostname,
      port: Number(port) || undefined,
      headers: signed.headers as Record<string, string>,
    });
  }

  private async exchange(
    request: HttpRequest,
    options: object,
    onThrottled?: () => void,
  ): Promise<{ response: unknown; output: { $metadata: object } }> {
    const { response } = await this.config.requestHandler.handle(request, options);
    const { statusCode, body }: AwsResponse<unknown> = response;
    const bytes = body instanceof Uint8Array ? body : await this.config.streamCollector(body);
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString();
    if (statusCode >= 300) {
      const error = errorOf(statusCode, text);
      if (isThrottlingError(error)) onThrottled?.();
      throw error;
    }
    // The retry middleware keeps its count in `output`.
    return { response: JSON.parse(text || "{}"), output: { $metadata: {} } };
  }
}
