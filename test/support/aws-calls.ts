import { text } from "node:stream/consumers";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { inject } from "vitest";
import { rowsIn } from "../../bench/harness/table-calls.ts";
import { writeOf } from "../../local/statements.ts";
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

const PASS = (_call, send) => send();

const answer = (statusCode, body) => ({
  response: { statusCode, headers: {}, body: Buffer.from(JSON.stringify(body)) },
});

/** Shows each statement of a batch to `intercept` as the put that it stands for. One that is broken fails alone. */
async function byStatement(call, intercept, sendInput) {
  const outcomeOf = async (statement) => {
    const put = { ...call, operation: "PutItem", input: { Item: writeOf(statement).item } };
    const { response } = await intercept(put, async () => {
      const { body } = (await sendInput({ Statements: [statement] })).response;
      return answer(JSON.parse(await text(body)).Responses[0].Error ? 400 : 200, {});
    });
    if (response.statusCode !== 200) throw new Error("not stored");
    return {};
  };
  const failed = () => ({ Error: { Code: "InternalServerError" } });
  const Responses = await Promise.all(call.input.Statements.map((one) => outcomeOf(one).catch(failed)));
  return answer(200, { Responses });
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
    intercept: PASS,
    reset() {
      watcher.calls.length = 0;
    },
    /** Makes every matching call fail as if the service could not be reached. Returns its undo. */
    breakWhen(matches) {
      watcher.intercept = (call, send) => (matches(call) ? Promise.reject(new Error("unreachable")) : send());
      return () => {
        watcher.intercept = PASS;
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
          const sendInput = (part) => {
            const body = JSON.stringify(part);
            const headers = { ...request.headers, "Content-Length": Buffer.byteLength(body) };
            return send({ ...request, headers, body }, options);
          };
          try {
            if (input.Statements && watcher.intercept !== PASS)
              return await byStatement(call, watcher.intercept, sendInput);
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

/** How many rows the table reads to answer a GET. */
export async function rowsRead({ aws }, caller, path) {
  let rows = 0;
  aws.intercept = async ({ service }, send) => {
    const { response } = await send();
    if (service !== "dynamodb") return { response };
    const output = JSON.parse(await text(response.body));
    rows += rowsIn(output);
    return answer(response.statusCode, output);
  };
  await caller.get(path);
  aws.intercept = PASS;
  return rows;
}
