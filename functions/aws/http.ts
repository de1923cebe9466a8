import http, { type IncomingHttpHeaders } from "node:http";
import https from "node:https";
import { IdleSockets } from "../network/idle-sockets.ts";
import { usualTls } from "../network/trust.ts";

/** AWS does not say how long it keeps an idle connection. A NAT gateway forgets one, silently, after 350 s. */
const MAX_IDLE_MS = 30_000;

/** A request as the SDK hands it to a request handler. */
interface AwsRequest {
  method: string;
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  body: string | Uint8Array;
}

export interface AwsResponse<Body = Buffer> {
  statusCode: number;
  headers: IncomingHttpHeaders;
  body: Body;
}

/**
 * The SDK's `requestHandler`, for small answers. The SDK's own sets four timers for each request and none
 * of them covers the answer's body; this has one deadline for the whole exchange.
 */
export class AwsHttp {
  private readonly plain: http.Agent;
  private readonly secure: https.Agent;
  private readonly idle = new IdleSockets({ maxIdleMs: MAX_IDLE_MS, maxCount: Number.POSITIVE_INFINITY });

  constructor(
    private readonly timeoutMs: number,
    maxSockets: number,
  ) {
    // By default Node gives up an address after 250 ms, for the next: perhaps IPv6, which Lambda does not have.
    const options = { keepAlive: true, autoSelectFamilyAttemptTimeout: timeoutMs };
    // Only a local run uses http, and there one process serves many invocations at once.
    this.plain = this.idle.watch(new http.Agent({ ...options, maxSockets: 4 * maxSockets }));
    this.secure = this.idle.watch(new https.Agent({ ...options, maxSockets }));
  }

  handle(
    request: AwsRequest,
    { abortSignal }: { abortSignal?: AbortSignal } = {},
  ): Promise<{ response: AwsResponse }> {
    const { method, hostname, port, path, query, body } = request;
    const secure = request.protocol === "https:";
    const search = Object.keys(query).length > 0 ? `?${new URLSearchParams(query)}` : "";
    // As a flat list, headers are written out at once instead of being stored one by one.
    const headers: string[] = [];
    for (const name in request.headers) headers.push(name, request.headers[name] as string);
    this.idle.dropStale();
    return new Promise((resolve, reject) => {
      const fail = (error: Error): void => {
        clearTimeout(deadline);
        // Or the SDK's next try would take another dead socket from the pool.
        if (outgoing.reusedSocket && !abortSignal?.aborted) this.idle.dropAll();
        reject(error);
        outgoing.destroy();
      };
      const outgoing = (secure ? https : http).request({
        agent: secure ? this.secure : this.plain,
        host: hostname.startsWith("[") ? hostname.slice(1, -1) : hostname,
        port,
        method,
        path: path + search,
        headers,
        signal: abortSignal,
        ...(secure && { secureContext: usualTls() }),
      });
      // The SDK retries an error of this name.
      const deadline = setTimeout(
        () => fail(Object.assign(new Error(`No answer in ${this.timeoutMs} ms`), { name: "TimeoutError" })),
        this.timeoutMs,
      );
      outgoing.on("error", fail).on("response", (incoming) => {
        const chunks: Buffer[] = [];
        incoming.on("error", fail).on("data", (chunk) => chunks.push(chunk));
        incoming.on("end", () => {
          clearTimeout(deadline);
          const { statusCode = 0, headers } = incoming;
          resolve({ response: { statusCode, headers, body: Buffer.concat(chunks) } });
        });
      });
      outgoing.end(body);
    });
  }

  destroy(): void {
    this.plain.destroy();
    this.secure.destroy();
  }
}
