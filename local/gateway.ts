import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import type { GatewayRequest, GatewayResponse } from "../functions/api/gateway.ts";

export const LAMBDA_PAYLOAD_BYTES = 6 * 1024 * 1024;
const TEXT_TYPE = /^(text\/|application\/(json|javascript|xml)\b)/i;

export interface HttpRequest {
  method: string;
  /** The path and query, as sent. */
  target: string;
  headers: Record<string, string>;
  body: Buffer;
}

/** The event that API Gateway's HTTP API (payload format 2.0) makes of a request. */
export function gatewayEvent({ method, target, headers, body }: HttpRequest): GatewayRequest {
  const [, path = "", rawQueryString = ""] = /^([^?]*)\??(.*)$/s.exec(target) ?? [];
  const rawPath = percentDecode(path);
  const asText = TEXT_TYPE.test(headers["content-type"] ?? "") && isUtf8(body);
  return {
    version: "2.0",
    routeKey: "$default",
    rawPath,
    rawQueryString,
    headers,
    requestContext: {
      accountId: "000000000000",
      apiId: "local",
      domainName: headers.host ?? "127.0.0.1",
      domainPrefix: "local",
      http: {
        method,
        path: rawPath,
        protocol: "HTTP/1.1",
        sourceIp: "127.0.0.1",
        userAgent: headers["user-agent"] ?? "",
      },
      requestId: randomUUID(),
      routeKey: "$default",
      stage: "$default",
      time: new Date().toISOString(),
      timeEpoch: Date.now(),
    },
    body: body.length === 0 ? undefined : body.toString(asText ? "utf8" : "base64"),
    isBase64Encoded: body.length > 0 && !asText,
  };
}

function refuse(statusCode: number, message: string): GatewayResponse {
  return { statusCode, headers: { "content-type": "application/json" }, body: JSON.stringify({ message }) };
}

function exceedsLambda(payload: { body?: string }): boolean {
  return (
    (payload.body?.length ?? 0) * 6 > LAMBDA_PAYLOAD_BYTES &&
    Buffer.byteLength(JSON.stringify(payload)) > LAMBDA_PAYLOAD_BYTES
  );
}

type Invoke = (event: GatewayRequest) => Promise<GatewayResponse>;

async function answer(request: IncomingMessage, invoke: Invoke): Promise<GatewayResponse> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= LAMBDA_PAYLOAD_BYTES) chunks.push(chunk);
  }
  const headers = Object.fromEntries(
    Object.entries(request.headersDistinct).map(([name, values]) => [name, values?.join(",") ?? ""]),
  );
  const event = gatewayEvent({
    method: request.method ?? "GET",
    target: request.url ?? "/",
    headers,
    body: Buffer.concat(chunks),
  });
  if (size > LAMBDA_PAYLOAD_BYTES || exceedsLambda(event)) return refuse(413, "Request Entity Too Large");
  const response = await invoke(event);
  return exceedsLambda(response) ? refuse(500, "Internal Server Error") : response;
}

/** API Gateway in front of a Lambda, with their limits. */
export function gatewayServer(invoke: Invoke): Server {
  return createServer(async (request, response) => {
    const result = await answer(request, invoke).catch(() => refuse(500, "Internal Server Error"));
    const body = Buffer.from(result.body ?? "", result.isBase64Encoded ? "base64" : "utf8");
    response.statusCode = result.statusCode ?? 200;
    for (const [name, value] of Object.entries(result.headers ?? {})) response.setHeader(name, String(value));
    response.end(body);
  });
}
