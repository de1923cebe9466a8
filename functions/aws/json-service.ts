import type { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import {
  type EndpointParameterInstructionsSupplier,
  getEndpointFromInstructions,
} from "@smithy/core/endpoints";
import { HttpRequest } from "@smithy/core/protocols";
import { isThrottlingError, retryMiddleware } from "@smithy/core/retry";
import aws4 from "aws4";
import { once } from "../async/once.ts";
import type { SdkError } from "./fault.ts";
import type { AwsResponse } from "./http.ts";

/** What is used of an SDK client's resolved configuration. Every service's has it. */
type ClientConfig = Pick<
  DynamoDBClient["config"],
  | "region"
  | "credentials"
  | "requestHandler"
  | "streamCollector"
  | "endpointProvider"
  | "retryStrategy"
  | "maxAttempts"
>;

export interface Protocol {
  signingName: string;
  contentType: string;
  /** What comes before the operation in `x-amz-target`. */
  target: string;
  /** Any of the SDK's commands for the service. It says which settings the endpoint depends on. */
  command: EndpointParameterInstructionsSupplier;
}

interface Command<Name, Input> {
  operation: Name;
  input: Input;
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
 * AWS's JSON protocol, spoken directly. The SDK's own serialiser and signer would take most of a webhook's CPU time,
 * and lengthen a cold start. The endpoint, credentials and retries are the SDK's.
 */
export class JsonService<Operations extends Record<keyof Operations, [input: object, output: object]>> {
  private readonly locate = once(async () => ({
    url: (await getEndpointFromInstructions({}, this.protocol.command, { ...this.config })).url,
    region: await this.config.region(),
  }));

  constructor(
    private readonly config: ClientConfig,
    private readonly protocol: Protocol,
  ) {}

  /** `options` are for the request handler, as in the SDK's own `send`. */
  async send<Name extends keyof Operations & string>(
    { operation, input, onThrottled }: Command<Name, Operations[Name][0]>,
    options: object = {},
  ): Promise<Operations[Name][1]> {
    // A signature is good for five minutes, which covers every retry.
    const request = await this.sign(operation, JSON.stringify(input));
    const withRetries = retryMiddleware(this.config)(() => this.exchange(request, options, onThrottled), {});
    return (await withRetries({ input, request: undefined })).response as Operations[Name][1];
  }

  private async sign(operation: string, body: string): Promise<HttpRequest> {
    const { url, region } = await this.locate();
    const { protocol, hostname, host, port, pathname: path } = url;
    const { signingName: service, contentType, target } = this.protocol;
    const headers = { host, "content-type": contentType, "x-amz-target": `${target}.${operation}` };
    const request = { method: "POST", path, headers, body };
    const signed = aws4.sign({ service, region, ...request }, await this.config.credentials());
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
