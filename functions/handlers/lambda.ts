import middy from "@middy/core";
import type { Context } from "aws-lambda";
import { flushLines } from "../telemetry/stdout.ts";
import { beginInvocation, type Invocation } from "./invocation.ts";
import type { Runtime } from "./runtime.ts";

export type LambdaContext = Pick<Context, "getRemainingTimeInMillis">;
export type Handler<Event, Result> = (event: Event, context: LambdaContext) => Promise<Result>;

/** Lambda's context, once `startInvocation` has run. */
type CallContext = Context & { call: Invocation };
type Middleware = middy.MiddlewareObj<unknown, unknown, Error, CallContext>;

function startInvocation(runtime: Runtime): Middleware {
  return {
    before({ context }) {
      context.call = beginInvocation(runtime, context.getRemainingTimeInMillis());
    },
  };
}

function flush({ context }: { context: CallContext }): void {
  context.call.telemetry.flush();
  flushLines();
}

const flushTelemetry: Middleware = { after: flush, onError: flush };

const reportFault: Middleware = {
  onError: ({ context, error }) => context.call.telemetry.fault("invocation", error),
};

/** What every handler shares. Error hooks run last to first, so a fault is counted before the flush. */
export function lambda<Event, Result>(
  runtime: Runtime,
  handle: (call: Invocation, event: Event) => Promise<Result>,
): Handler<Event, Result> {
  const handler = middy<Event, Result, Error, CallContext>({ timeoutEarlyInMillis: 0 })
    .use([startInvocation(runtime), flushTelemetry, reportFault])
    .handler((event, { call }) => handle(call, event));
  return (event, context) => handler(event, context as CallContext);
}
