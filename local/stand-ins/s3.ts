import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { ServiceError } from "./service-error.ts";

/** Beside the objects, and out of the way of a pattern that matches them. */
const METADATA = ".metadata";
const PLAIN_SEGMENT = /^\w[\w.=-]*$/;

/** By rename, so that a kill never leaves half a file. */
function writeWhole(folder: string, path: string, bytes: Buffer | string): void {
  const draft = join(folder, METADATA, "draft");
  for (const each of [draft, path]) mkdirSync(dirname(each), { recursive: true, mode: 0o700 });
  writeFileSync(draft, bytes, { mode: 0o600, flush: true });
  renameSync(draft, path);
}

/** Returns the answer's headers. It never waits, so two requests for one key cannot interleave. */
function answer(
  folder: string,
  { method, url = "", headers }: IncomingMessage,
  body: Buffer,
): Record<string, string> {
  const [, _bucket, ...key] = decodeURIComponent(url.replace(/\?.*/s, "")).split("/");
  if (key.length === 0 || !key.every((segment) => PLAIN_SEGMENT.test(segment)))
    throw new ServiceError("InvalidArgument", "The key would not name a file inside the folder");
  const [object, metadata] = [join(folder, ...key), `${join(folder, METADATA, ...key)}.json`];
  if (method === "HEAD") {
    if (!existsSync(object)) throw new ServiceError("NotFound", "", 404);
    return JSON.parse(readFileSync(metadata, "utf8"));
  }
  if (method !== "PUT")
    throw new ServiceError("NotImplemented", "The stand-in only has PutObject and HeadObject", 501);
  if (headers["if-none-match"] === "*" && existsSync(object))
    throw new ServiceError(
      "PreconditionFailed",
      "At least one of the pre-conditions you specified did not hold",
      412,
    );
  const given = Object.entries(headers).filter(([name]) => name.startsWith("x-amz-meta-"));
  writeWhole(folder, metadata, JSON.stringify(Object.fromEntries(given)));
  writeWhole(folder, object, body);
  return {};
}

function refuse(response: ServerResponse, error: NodeJS.ErrnoException): void {
  const { type, status, message } =
    error instanceof ServiceError
      ? error
      : new ServiceError("InternalError", `The folder: ${error.code}`, 500);
  response.writeHead(status, { "content-type": "application/xml" });
  response.end(`<Error><Code>${type}</Code><Message>${message}</Message></Error>`);
}

/** One S3 bucket as a folder, speaking the wire protocol that the real SDK client uses. */
export function s3Server(folder: string): Server {
  return createServer(async (request, response) => {
    try {
      response.writeHead(200, answer(folder, request, await buffer(request))).end();
    } catch (error) {
      refuse(response, error as Error);
    }
  });
}
