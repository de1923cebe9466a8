import { gzipSync } from "node:zlib";
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from "aws-lambda";
import { invalid } from "../requests/errors.ts";

export type GatewayRequest = APIGatewayProxyEventV2;
export type GatewayResponse = APIGatewayProxyStructuredResultV2;

/** Lambda's limit is 6 MiB for the whole response, once it has been written as JSON. */
export const MAX_ENCODED_BODY_BYTES = 6_000_000;
const COMPRESS_FROM_BYTES = 32 * 1024;

export interface Reply {
  status: number;
  body?: string | Buffer;
  headers?: Record<string, string>;
}

export function json(status: number, value: unknown): Reply {
  return { status, body: JSON.stringify(value) };
}

/** These hold no space, so a `+` that was typed into a URL means itself. */
const KEEPS_PLUS = /(?<=^|&)(?:tenant_key|event_id|prefix)=[^&]*/g;

/** An empty value counts as none, as from a form's blank field. */
export function readQuery({ rawQueryString }: GatewayRequest): Record<string, string> {
  const query = new Map<string, string>();
  const escaped = rawQueryString.replace(KEEPS_PLUS, (pair) => pair.replaceAll("+", "%2B"));
  for (const [name, value] of new URLSearchParams(escaped)) {
    if ((query.get(name) ?? value) !== value) throw invalid(name, "is given twice");
    if (value !== "") query.set(name, value);
  }
  return Object.fromEntries(query);
}

export function acceptsGzip({ headers }: GatewayRequest): boolean {
  return /(^|,)\s*(gzip|\*)\s*(,|$|;\s*q=(?!0(\.0*)?\s*(,|$)))/i.test(headers["accept-encoding"] ?? "");
}

/** Compresses a large text body if the client allows it. A Buffer is sent as it is. */
export function compressed(request: GatewayRequest, reply: Reply): Reply {
  const { body } = reply;
  if (typeof body !== "string" || body.length < COMPRESS_FROM_BYTES || !acceptsGzip(request)) return reply;
  const headers = { ...reply.headers, "content-encoding": "gzip", vary: "accept-encoding" };
  return { ...reply, body: gzipSync(body, { level: 3 }), headers };
}

/** The room that a body takes in Lambda's response. */
export function encodedBytes(body: Reply["body"] = ""): number {
  return typeof body === "string" ? Buffer.byteLength(JSON.stringify(body)) : Math.ceil(body.length / 3) * 4;
}

export function toResponse(request: GatewayRequest, reply: Reply): GatewayResponse {
  const { status, body, headers } = compressed(request, reply);
  const typed: Reply["headers"] = body === undefined ? {} : { "content-type": "application/json" };
  return {
    statusCode: status,
    headers: { ...typed, "cache-control": "no-store", "x-content-type-options": "nosniff", ...headers },
    body: Buffer.isBuffer(body) ? body.toString("base64") : body,
    isBase64Encoded: Buffer.isBuffer(body),
  };
}
