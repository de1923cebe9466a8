import http, { type ClientRequest, type IncomingMessage, type RequestOptions } from "node:http";
import https from "node:https";
import type { OAuth2Client, TlsMaterial } from "../../model/credentials.ts";
import type { Failure, Outcome } from "../../model/outcome.ts";
import type { Clock } from "../../model/time.ts";
import { type AddressPolicy, hostOf, refuseUrl } from "./address-guard.ts";
import { Connections, type ConnectOptions } from "./connections.ts";
import { Excerpt } from "./excerpt.ts";
import { failureOfError, failureOfResponse, failureOfTimeout } from "./failures.ts";
import { dnsResolver, type Resolver } from "./resolver.ts";

export interface OutboundRequest {
  url: URL;
  headers: Record<string, string>;
  body: Buffer;
  timeoutMs: number;
  policy: AddressPolicy;
  tenantId: string;
  tls?: TlsMaterial;
  oauth2?: OAuth2Client;
}

type Answer = Pick<Outcome, "status" | "failure">;

const MAX_HEADER_BYTES = 64 * 1024;
/** How long the rest of a response is waited for once its status is known. */
const SUCCESS_BODY_MS = 20;
const FAILURE_BODY_MS = 1000;

/** The final status line, after any interim (1xx) responses. */
const SUCCESS_LINE = /^(?:HTTP\/1\.[01] 1\d\d.*\r\n(?:.+\r\n)*\r\n)*HTTP\/1\.[01] (2\d\d)[ \r\n]/;

/** Makes one HTTP request. Whatever the endpoint does, the result is an outcome, within the timeout. */
export class Sender {
  private readonly clock: Clock;
  private readonly connections: Connections;

  constructor({ clock, resolver = dnsResolver() }: { clock: Clock; resolver?: Resolver }) {
    this.clock = clock;
    this.connections = new Connections(resolver);
  }

  async send(request: OutboundRequest): Promise<Outcome> {
    const startedAt = this.clock.now();
    const refusal = refuseUrl(request.url, request.policy);
    const answer: Answer = refusal
      ? { failure: { code: "blocked_address", message: `Blocked: ${refusal}` } }
      : await this.post(request);
    return { startedAt, endedAt: this.clock.now(), ...answer };
  }

  private open({ url, headers, body, policy }: OutboundRequest, connectSignal: AbortSignal): ClientRequest {
    const options: RequestOptions & ConnectOptions = {
      connectSignal,
      agent: this.connections.agentFor(url.protocol, policy),
      method: "POST",
      host: hostOf(url),
      port: url.port,
      path: url.pathname + url.search,
      headers: { ...headers, "content-length": body.length },
      maxHeaderSize: MAX_HEADER_BYTES,
    };
    return (url.protocol === "https:" ? https : http).request(options);
  }

  private post(request: OutboundRequest): Promise<Answer> {
    return new Promise((resolve) => {
      const deadline = setTimeout(() => finish(failureOfTimeout(request.timeoutMs)), request.timeoutMs);
      const connecting = new AbortController();
      let patience: NodeJS.Timeout | undefined;
      let current: ClientRequest;
      let response: IncomingMessage | undefined;
      let excerpt: Excerpt | undefined;
      let successStatus: number | undefined;
      let finished = false;
      let retried = false;

      /** `cause` counts only if no status line has arrived. */
      const verdict = (cause?: Failure): Answer => {
        if (successStatus) return { status: successStatus };
        if (!response) return { failure: cause };
        const failure = {
          ...failureOfResponse(response, request.url, this.clock.now()),
          responseBody: excerpt?.text(),
        };
        return { status: response.statusCode, failure };
      };

      const finish = (cause?: Failure): void => {
        if (finished) return;
        finished = true;
        clearTimeout(deadline);
        clearTimeout(patience);
        if (!current.socket) connecting.abort();
        if (!response?.readableEnded || !current.writableFinished) current.destroy();
        resolve(verdict(cause));
      };

      const succeed = (status: number): void => {
        successStatus = status;
        patience ??= setTimeout(finish, SUCCESS_BODY_MS);
      };

      const onResponse = (incoming: IncomingMessage): void => {
        response = incoming;
        const status = incoming.statusCode ?? 0;
        if (status >= 200 && status < 300) {
          succeed(status);
          // Reading to the end lets the socket be used again.
          incoming
            .on("error", () => finish())
            .on("end", finish)
            .resume();
        } else {
          patience = setTimeout(finish, FAILURE_BODY_MS);
          excerpt = new Excerpt(incoming, () => finish());
        }
      };

      const start = (): void => {
        let head = "";
        // Node reports a status only after all the headers, which may be broken or never end.
        const watchStatusLine = (chunk: Buffer): void => {
          if (response || head.length > 4096) return;
          head += chunk.toString("latin1", 0, 4096);
          const status = SUCCESS_LINE.exec(head)?.[1];
          if (status) succeed(Number(status));
        };
        const attempt = this.open(request, connecting.signal);
        current = attempt;
        attempt.on("socket", (socket) => {
          socket.prependListener("data", watchStatusLine);
          attempt.once("response", () => socket.off("data", watchStatusLine));
        });
        attempt.on("response", onResponse);
        attempt.on("upgrade", (incoming, socket) => {
          response = incoming;
          socket.destroy();
          finish();
        });
        attempt.on("error", (error) => {
          const failure = failureOfError(error);
          // The endpoint may have closed a kept-alive socket just as we used it. That is not its failure.
          const staleSocket = attempt.reusedSocket && head === "" && failure.code === "connection_reset";
          if (finished || retried || !staleSocket) return finish(failure);
          retried = true;
          this.connections.idle.dropAll();
          start();
        });
        attempt.end(request.body);
      };

      start();
    });
  }

  close(): void {
    this.connections.close();
  }
}
