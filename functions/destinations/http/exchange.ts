import http, { type ClientRequest, type IncomingMessage, type RequestOptions } from "node:http";
import https from "node:https";
import type { TlsMaterial } from "../../model/credentials.ts";
import type { Failure, Outcome } from "../../model/outcome.ts";
import type { Clock } from "../../model/time.ts";
import { type AddressPolicy, hostOf } from "./address-guard.ts";
import type { Connections, ConnectOptions, Progress } from "./connections.ts";
import { Excerpt } from "./excerpt.ts";
import { failureOfError, failureOfResponse, failureOfTimeout } from "./failures.ts";
import type { ClientTls } from "./secure-contexts.ts";
import { refusalInHandshake, refusalInResponse } from "./tls-failures.ts";

export interface HttpRequest {
  url: URL;
  headers: Record<string, string>;
  body: Buffer;
  /** Of the whole attempt, which may be several requests. */
  timeoutMs: number;
  /** On the clock of `performance.now()`. */
  deadlineAt: number;
  policy: AddressPolicy;
  tenantId: string;
  tls?: TlsMaterial;
  /** How much of a 2xx's body to read and return. Without it, the status line alone is the answer. */
  wantedBytes?: number;
}

export interface Answer extends Pick<Outcome, "status" | "failure"> {
  body?: string;
}

const MAX_HEADER_BYTES = 64 * 1024;
/** How long the rest of a response is waited for once its status is known. */
const SUCCESS_BODY_MS = 20;
const FAILURE_BODY_MS = 1000;

/** The final status line, after any interim (1xx) responses. */
const SUCCESS_LINE = /^(?:HTTP\/1\.[01] 1\d\d.*\r\n(?:.+\r\n)*\r\n)*HTTP\/1\.[01] (2\d\d)[ \r\n]/;

export interface Channel {
  clock: Clock;
  connections: Connections;
  /** Made from the request's `tls`. */
  clientTls?: ClientTls;
}

function open({ connections, clientTls }: Channel, request: HttpRequest, progress: Progress): ClientRequest {
  const { url, headers, body, policy, tenantId, tls } = request;
  const options: RequestOptions & ConnectOptions = {
    progress,
    policy,
    owner: `${tenantId} ${tls?.id}`,
    secureContext: clientTls?.context,
    agent: connections.agentFor(url.protocol),
    method: "POST",
    host: hostOf(url),
    port: url.port,
    path: url.pathname + url.search,
    headers: { ...headers, "content-length": body.length },
    maxHeaderSize: MAX_HEADER_BYTES,
  };
  return (url.protocol === "https:" ? https : http).request(options);
}

/** One POST and its response. Whatever the server does, the result is an answer, by the deadline. */
export function exchange(channel: Channel, request: HttpRequest): Promise<Answer> {
  const { clock, connections, clientTls } = channel;
  const { url, tls, wantedBytes } = request;
  return new Promise((resolve) => {
    const connecting = new AbortController();
    const progress: Progress = { signal: connecting.signal };
    let deadline: NodeJS.Timeout | undefined;
    let patience: NodeJS.Timeout | undefined;
    let current: ClientRequest;
    let response: IncomingMessage | undefined;
    let excerpt: Excerpt | undefined;
    let successStatus: number | undefined;
    let finished = false;
    let retried = false;

    /** `cause` counts only if no status line has arrived. */
    const verdict = (cause?: Failure): Answer => {
      if (successStatus) return { status: successStatus, body: excerpt?.text() };
      if (!response) return { failure: cause };
      const status = response.statusCode;
      const responseBody = excerpt?.text();
      const failure =
        refusalInResponse(request, status, responseBody) ?? failureOfResponse(response, url, clock.now());
      return { status, failure: { ...failure, responseBody } };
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
      if (!wantedBytes) patience ??= setTimeout(finish, SUCCESS_BODY_MS);
    };

    const onResponse = (incoming: IncomingMessage): void => {
      response = incoming;
      clientTls?.answeredBy.add(url.host);
      const status = incoming.statusCode ?? 0;
      if (status >= 200 && status < 300) succeed(status);
      else patience = setTimeout(finish, FAILURE_BODY_MS);
      if (!successStatus || wantedBytes) {
        excerpt = new Excerpt(incoming, () => finish(), wantedBytes);
        return;
      }
      // Reading to the end lets the socket be used again.
      incoming
        .on("error", () => finish())
        .on("end", finish)
        .resume();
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
      const attempt = open(channel, request, progress);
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
        // What follows the end is our own doing, such as the abort of a connection that was still being made.
        if (finished) return;
        const failure = failureOfError(error, tls);
        const hungUp = head === "" && failure.code === "connection_reset";
        // The endpoint may have closed a kept-alive socket just as we used it. That is not its failure.
        if (hungUp && attempt.reusedSocket && !retried) {
          retried = true;
          connections.idle.dropAll();
          return start();
        }
        const neverAnswers = hungUp && !clientTls?.answeredBy.has(url.host);
        const refusal = progress.gotServerHello?.() && refusalInHandshake(tls, error, neverAnswers);
        finish(refusal || failure);
      });
      attempt.end(request.body);
    };

    start();
    deadline = setTimeout(
      () => finish(progress.ifTimedOut?.() ?? failureOfTimeout(request.timeoutMs)),
      Math.max(Math.ceil(request.deadlineAt - performance.now()), 0),
    );
  });
}
