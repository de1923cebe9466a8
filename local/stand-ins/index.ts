import { createServer, type IncomingMessage, type Server } from "node:http";
import { text } from "node:stream/consumers";
import type { Clock } from "../../functions/model/time.ts";
import { Customers, isCustomerQueue } from "./customers.ts";
import { FifoQueue } from "./fifo-queue.ts";
import { Queue } from "./queue.ts";
import { Scheduler } from "./scheduler.ts";
import { Secrets } from "./secrets.ts";
import { ServiceError } from "./service-error.ts";
import { answerSqs } from "./sqs.ts";
import { Sts } from "./sts.ts";

export interface WireRequest {
  path: string;
  /** The `x-amz-target` header. */
  target?: string;
  accessKeyId?: string;
  body: string;
}

export interface WireResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export function wireRequest({ url = "", headers }: IncomingMessage, body: string): WireRequest {
  return {
    path: url,
    target: headers["x-amz-target"]?.toString(),
    accessKeyId: /Credential=([^/]+)/.exec(headers.authorization ?? "")?.[1],
    body,
  };
}

/** SQS, Scheduler, Secrets Manager, STS and tenants' targets, speaking the wire protocol that the real SDK clients use. */
export class StandIns {
  readonly queues: Record<"timers" | "bulk" | "ingest" | "ingestDeadLetters", Queue>;
  readonly fifo: Record<"ingest" | "deadLetters", Queue>;
  readonly sts: Sts;
  readonly customers: Customers;
  readonly scheduler: Scheduler;
  readonly secrets: Secrets;

  constructor(clock: Clock) {
    this.queues = {
      timers: new Queue("timers", clock),
      bulk: new Queue("bulk", clock),
      ingest: new Queue("ingest", clock),
      ingestDeadLetters: new Queue("ingest-dead-letters", clock),
    };
    this.fifo = {
      ingest: new FifoQueue("ingest.fifo", clock),
      deadLetters: new FifoQueue("ingest-dead-letters.fifo", clock),
    };
    this.sts = new Sts(clock);
    this.customers = new Customers(clock);
    this.scheduler = new Scheduler(Object.values(this.queues), clock);
    this.secrets = new Secrets(clock);
  }

  private route({ path, target = "", body, accessKeyId }: WireRequest): object {
    if (path === "/arrivals") return { data: this.customers.arrivals };
    const [service, operation = ""] = target.split(".");
    const input = JSON.parse(body);
    if (service === "AWSEvents")
      return this.customers.answerEvents(operation, input, this.sts.sessionOf(accessKeyId));
    if (service === "AmazonSQS") {
      const own = [...Object.values(this.queues), ...Object.values(this.fifo)];
      return isCustomerQueue(input) && !own.some(({ url }) => url === input.QueueUrl)
        ? this.customers.answerSqs(operation, input, this.sts.sessionOf(accessKeyId))
        : answerSqs(own, operation, input);
    }
    if (target === "secretsmanager.GetSecretValue") return this.secrets.get(input);
    if (path.startsWith("/schedules/")) return this.scheduler.create(path.slice("/schedules/".length), input);
    throw new ServiceError("UnknownOperationException", `The stand-ins have no ${target || path}`);
  }

  answer(request: WireRequest): WireResponse {
    if (/(^|&)Action=AssumeRole(&|$)/.test(request.target ? "" : request.body))
      return {
        ...this.sts.answer(request.body, request.accessKeyId),
        headers: { "content-type": "text/xml" },
      };
    const headers = { "content-type": "application/x-amz-json-1.0" };
    try {
      return { status: 200, headers, body: JSON.stringify(this.route(request)) };
    } catch (error) {
      const { type, status, message } =
        error instanceof ServiceError ? error : new ServiceError("ValidationException", String(error));
      return {
        status,
        headers: { ...headers, "x-amzn-errortype": type },
        body: JSON.stringify({ __type: type, message }),
      };
    }
  }

  server(): Server {
    return createServer(async (request, response) => {
      const body = await text(request).catch(() => "");
      const answer = this.answer(wireRequest(request, body));
      response.writeHead(answer.status, answer.headers).end(answer.body);
    });
  }
}
