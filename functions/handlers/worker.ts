import type { SQSBatchResponse, SQSEvent } from "aws-lambda";
import { wakeMarker } from "../dispatch/markers.ts";
import { wakeRunner } from "../dispatch/runner/wake-runner.ts";
import { wakeWebhook } from "../dispatch/wake-webhook.ts";
import { updateTallies } from "../history/count.ts";
import { askForCount } from "../history/count-timer.ts";
import { unlessOutOfTime } from "../history/time-limit.ts";
import { wakeJob } from "../jobs/wake-job.ts";
import { emptyOutbox } from "../subscriptions/outbox.ts";
import { wakeCertificate } from "../subscriptions/wake-certificate.ts";
import { decodeTimer } from "../timers/message.ts";
import { eachMessage } from "./each-message.ts";
import type { Invocation } from "./invocation.ts";
import { type Handler, lambda } from "./lambda.ts";
import type { Runtime } from "./runtime.ts";

function wake(call: Invocation, body: string): Promise<unknown> {
  const { kind, tenantId, key, armedFor } = decodeTimer(body);
  switch (kind) {
    case "runner":
      return wakeRunner(call, { tenantId, key }, armedFor);
    case "webhook":
      return wakeWebhook(call, tenantId, key);
    case "subscription":
      return emptyOutbox(call, { tenantId, key }, armedFor);
    case "job":
      return wakeJob(call, tenantId, key, armedFor);
    case "certificate":
      return wakeCertificate(call, tenantId, key);
    case "marker":
      return wakeMarker(call, tenantId, key).then((hasEnded) => hasEnded && askForCount(call, tenantId));
    case "count":
      return unlessOutOfTime(call, tenantId, updateTallies(call, tenantId));
  }
}

/** Serves both the timers queue and the bulk queue. */
export function workerHandler(runtime: Runtime): Handler<SQSEvent, SQSBatchResponse> {
  return lambda(runtime, (call, event) => eachMessage(call, event, (record) => wake(call, record.body)));
}
