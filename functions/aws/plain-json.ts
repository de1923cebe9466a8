import type { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import aws4 from "aws4";
import type { AwsResponse } from "./http.ts";

export interface JsonService {
  /** As in a signature's scope. */
  name: string;
  target: string;
  contentType: string;
}

type Client = Pick<DynamoDBClient, "middlewareStack"> & {
  config: Pick<DynamoDBClient["config"], "credentials" | "region" | "streamCollector">;
};

/** Their work is done below, or not needed: only SQS carries Lambda's loop detection. */
const REPLACED = [
  "loggerMiddleware",
  "getUserAgentMiddleware",
  "hostHeaderMiddleware",
  "contentLengthMiddleware",
  "recursionDetectionMiddleware",
  "httpAuthSchemeMiddleware",
  "httpSigningMiddleware",
];

/** With the name and status that the SDK's retry strategy goes by. */
function errorOf(response: AwsResponse<unknown>, text: string): Error {
  // What stands in front of a service may answer in HTML.
  const {
    __type = "Unknown",
    message,
    Message,
  } = text.startsWith("{") ? JSON.parse(text) : ({} as Record<string, string>);
  const error = Object.assign(new Error(message ?? Message ?? `HTTP ${response.statusCode}`), {
    name: __type.replace(/^.*#|:.*$/g, ""),
    $metadata: { httpStatusCode: response.statusCode },
  });
  return Object.defineProperty(error, "$response", { value: response });
}

type Step = (args: { input: object }) => Promise<{ response: unknown; output: { $metadata: object } }>;

/**
 * For a service whose wire format is its input and output as JSON, this replaces the SDK's walk over a
 * schema with JSON.stringify and JSON.parse, and its signer with a lighter one. Credentials, endpoints and
 * retries stay the SDK's. Binary values and times are not converted, so callers see base64 and seconds.
 */
export function speakPlainJson<C extends object>(sdkClient: C, service: JsonService): C {
  const { middlewareStack: stack, config } = sdkClient as unknown as Client;
  for (const name of REPLACED) stack.remove(name);

  // With `cacheMiddleware`, a command's steps and context are made once. Its endpoint need be found only once too.
  const serializers = new WeakMap<object, Step>();
  stack.add((next, context) => (args) => ((context.endpointV2 && serializers.get(context)) ?? next)(args), {
    name: "knownEndpointMiddleware",
    step: "initialize",
  });

  stack.add(
    (next, context) => {
      const target = `${service.target}.${context.commandName?.replace(/Command$/, "")}`;
      let region: string | undefined;
      const serialize: Step = async ({ input }) => {
        region ??= await config.region();
        const { protocol, hostname, host, port, pathname: path } = (context.endpointV2 as { url: URL }).url;
        const body = JSON.stringify(input);
        const unsigned = { host, "content-type": service.contentType, "x-amz-target": target };
        // A signature is good for five minutes, which covers every retry.
        const { headers } = aws4.sign(
          { service: service.name, region, method: "POST", path, headers: unsigned, body },
          await config.credentials(),
        );
        const request = {
          method: "POST",
          protocol,
          hostname,
          port: Number(port) || undefined,
          path,
          query: {},
          headers,
          body,
        };
        return next({ input, request });
      };
      serializers.set(context, serialize);
      return serialize;
    },
    { name: "serializerMiddleware", step: "serialize", override: true },
  );

  stack.add(
    (next) => async (args) => {
      const response = (await next(args)).response as AwsResponse<unknown>;
      const bytes =
        response.body instanceof Uint8Array ? response.body : await config.streamCollector(response.body);
      const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString();
      if (response.statusCode >= 300) throw errorOf(response, text);
      const output = JSON.parse(text || "{}");
      output.$metadata = { httpStatusCode: response.statusCode };
      return { response, output };
    },
    { name: "deserializerMiddleware", step: "deserialize", override: true },
  );
  return sdkClient;
}
