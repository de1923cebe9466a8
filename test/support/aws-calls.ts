import { NodeHttpHandler } from "@smithy/node-http-handler";
import { inject } from "vitest";
import { refusalsOf } from "../infra/support/iam.ts";

function describe(service, { method, headers, body }) {
  if (service === "sts")
    return { operation: "AssumeRole", input: Object.fromEntries(new URLSearchParams(body)) };
  if (service === "s3")
    return { operation: method === "PUT" ? "PutObject" : "HeadObject", input: { Body: body } };
  return {
    operation: headers["x-amz-target"]?.split(".")[1] ?? "CreateSchedule",
    input: JSON.parse(typeof body === "string" ? body : new TextDecoder().decode(body)),
  };
}

/**
 * Sits between the SDK clients and their endpoints. `calls` lists every request; `intercept(call, send)` may
 * be replaced to delay or break one. A call's `round` is one more than that of the last call to finish before it began.
 * Every call is also put to the role that the construct gives its function: `close` throws if IAM would refuse one.
 * `withOptions` takes the roles of a construct whose optional features are on.
 */
export function watchAwsCalls({ withOptions = false } = {}) {
  const network = new NodeHttpHandler({ httpAgent: { maxSockets: 256 } });
  const deployed = inject(withOptions ? "deployedWithOptions" : "deployedFunctions");
  const refusals = new Set();
  const onTheWire = new Set();
  function send(request, options) {
    const sending = network.handle(request, options).finally(() => onTheWire.delete(sending));
    onTheWire.add(sending);
    return sending;
  }
  const watcher = {
    calls: [],
    intercept: (_call, send) => send(),
    reset() {
      watcher.calls.length = 0;
    },
    /** Makes every matching call fail as if the service could not be reached. Returns its undo. */
    breakWhen(matches) {
      watcher.intercept = (call, send) => (matches(call) ? Promise.reject(new Error("unreachable")) : send());
      return () => {
        watcher.intercept = (_call, send) => send();
      };
    },
    clientConfig: (from, service) => ({
      requestHandler: {
        async handle(request, options) {
          const { operation, input } = describe(service, request);
          const round =
            1 + watcher.calls.reduce((most, call) => (call.done && call.round > most ? call.round : most), 0);
          const call = {
            from,
            service,
            operation,
            input,
            path: request.path,
            headers: request.headers,
            round,
            done: false,
          };
          for (const refusal of refusalsOf(call, deployed[from])) refusals.add(refusal);
          if (watcher.calls.push(call) > 5000) watcher.calls.splice(0, 4000);
          try {
            return await watcher.intercept(call, () => send(request, options));
          } finally {
            call.done = true;
          }
        },
      },
    }),
    async close() {
      // dynalite throws if it is closed in the middle of a query, such as one for a page that is still polling.
      watcher.breakWhen(() => true);
      await Promise.allSettled(onTheWire);
      network.destroy();
      if (refusals.size > 0) throw new Error(`Not allowed by infra/roles.ts:\n${[...refusals].join("\n")}`);
    },
  };
  return watcher;
}
