import type { Urgency } from "../../dispatch/dispatch.ts";
import { canonicalKey } from "../../model/ids.ts";
import { accept, requireAddressee } from "../../requests/accept.ts";
import { ApiError, type ErrorBody } from "../../requests/errors.ts";
import { documentedBatchRequest, publishRequest } from "../../requests/event-schemas.ts";
import { type Addressed, readBatch, readPublication } from "../../requests/publication.ts";
import type { Answer } from "../answers/index.ts";
import type { ApiContext } from "../context.ts";
import { asApiError } from "../faults.ts";
import { type GatewayRequest, json } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { publishedView } from "../views.ts";

function urgencyOf({ headers }: GatewayRequest): Urgency {
  return /(^|,)\s*respond-async\s*(,|;|$)/i.test(headers.prefer ?? "") ? "deferred" : "normal";
}

function applied(urgency: Urgency): Record<string, string> | undefined {
  return urgency === "deferred" ? { "preference-applied": "respond-async" } : undefined;
}

type Result = Answer<"Published"> | { error: ErrorBody };

async function resultOf(
  call: ApiContext,
  entry: Addressed,
  urgency: Urgency,
  after?: Promise<Result>,
): Promise<Result> {
  try {
    return await publishedView(call, entry.tenantKey, await accept(call, entry, urgency, { after }));
  } catch (error) {
    return { error: asApiError(call, "publish", error).body };
  }
}

/** Events go side by side, except that one which repeats an id waits for the earlier one. */
function publishAll(
  call: ApiContext,
  entries: (Addressed | ApiError)[],
  urgency: Urgency,
): Promise<Result[]> {
  const latest = new Map<string, Promise<Result>>();
  return Promise.all(
    entries.map((entry, index) => {
      if (entry instanceof ApiError) return { error: entry.body };
      const name = `${entry.tenantKey} ${canonicalKey(entry.publication.id ?? `#${index}`)}`;
      const result = resultOf(call, entry, urgency, latest.get(name));
      latest.set(name, result);
      return result;
    }),
  );
}

export const publishRoutes: Route[] = [
  route({
    method: "POST",
    path: "/v1/events",
    operationId: "publish",
    summary: "Publish an event",
    access: "publish",
    deferrable: true,
    documentedBody: publishRequest,
    answers: { 200: "Published", 201: "Published", 202: "Published" },
    async read(call, text) {
      const addressed = readPublication(text);
      return { tenant: await requireAddressee(call, addressed), addressed };
    },
    async handle(call, { gateway, body: { tenant, addressed } }) {
      const urgency = urgencyOf(gateway);
      const published = await accept(call, addressed, urgency, { tenant });
      const status = published.result === "repeated" ? 200 : urgency === "deferred" ? 202 : 201;
      return { ...json(status, await publishedView(call, tenant.key, published)), headers: applied(urgency) };
    },
  }),
  route({
    method: "POST",
    path: "/v1/events/batch",
    operationId: "publishBatch",
    summary: "Publish up to 100 events",
    access: "publish",
    deferrable: true,
    documentedBody: documentedBatchRequest,
    answers: { 200: "BatchResults" },
    read: (_call, text) => readBatch(text),
    async handle(call, { gateway, body }) {
      const urgency = urgencyOf(gateway);
      const results = await publishAll(call, body, urgency);
      // A publisher that looks only at the status must not take a failure of ours for success.
      for (const fault of [new ApiError("unavailable"), new ApiError("internal")]) {
        if (results.some((result) => "error" in result && result.error.code === fault.body.code)) throw fault;
      }
      return { ...json(200, { results }), headers: applied(urgency) };
    },
  }),
];
