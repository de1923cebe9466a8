import type { SQSBatchResponse, SQSEvent } from "aws-lambda";
import { fifoGroupOf, ingestMessage } from "../ingest/ingest.ts";
import { eachMessage } from "./each-message.ts";
import { type Handler, lambda } from "./lambda.ts";
import type { Runtime } from "./runtime.ts";

export function ingestHandler(runtime: Runtime): Handler<SQSEvent, SQSBatchResponse> {
  return lambda(runtime, (call, event) =>
    eachMessage(call, event, (record) => ingestMessage(call, record), fifoGroupOf),
  );
}
