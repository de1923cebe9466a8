import { isUtf8 } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { invalid, refusal } from "../requests/errors.ts";
import type { GatewayRequest } from "./gateway.ts";

const MAX_REQUEST_BYTES = 2 * 1024 * 1024;

function tooLarge(size: string): Error {
  return refusal("tooLarge", [{ field: "body", message: `is ${size}; the limit is 2 MiB` }]);
}

function gunzip(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_REQUEST_BYTES });
  } catch (error) {
    throw error instanceof RangeError
      ? tooLarge("larger once unpacked")
      : invalid("body", "is not valid gzip");
  }
}

/** Bytes that are not text are more often packed than mistyped, and the headers or the first byte say so. */
function notText(encoding: string, start: string): Error {
  if (/^(br|deflate|zstd|compress)$/.test(encoding))
    return invalid("Content-Encoding", `is ${encoding}, but only gzip is accepted`);
  if (start === "\x1f") return invalid("body", "looks like gzip; send it with Content-Encoding: gzip");
  return invalid("body", "is not valid UTF-8");
}

/** A request's body as text, unpacked if it is gzip, without its byte order mark. */
export function readBody({ body = "", isBase64Encoded, headers }: GatewayRequest): string {
  const size = Buffer.byteLength(body, isBase64Encoded ? "base64" : "utf8");
  if (size > MAX_REQUEST_BYTES) throw tooLarge(`${size} bytes`);
  const encoding = headers["content-encoding"]?.trim().toLowerCase() ?? "";
  const isGzip = /^(x-)?gzip$/.test(encoding) && size > 0;
  if (isBase64Encoded) {
    const sent = Buffer.from(body, "base64");
    const bytes = isGzip ? gunzip(sent) : sent;
    if (!isUtf8(bytes)) throw notText(encoding, bytes.toString("latin1", 0, 1));
    return bytes.toString().replace(/^\uFEFF/, "");
  }
  // API Gateway decodes a text body itself, and puts U+FFFD for what it cannot. Only the length tells.
  const mangled = body.includes("\uFFFD") && Number(headers["content-length"] ?? size) !== size;
  if (mangled && isGzip)
    throw invalid("body", "was read as text on the way; send gzip as Content-Type: application/octet-stream");
  if (mangled) throw notText(encoding, body.charAt(0));
  return body.replace(/^\uFEFF/, "");
}
