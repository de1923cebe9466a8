import * as z from "zod";
import { together } from "../../async/together.ts";
import { listWebhooks, type Page } from "../../history/list.ts";
import { listOutstanding } from "../../history/outstanding.ts";
import { MAX_PAGE_SIZE } from "../../history/search.ts";
import { countStats, type Stats } from "../../history/stats.ts";
import { unlessOutOfTime } from "../../history/time-limit.ts";
import { ALL_IDS, intersect } from "../../model/ids.ts";
import { addCounts, noCounts } from "../../model/tally.ts";
import { subscriptionKeysOf, type Tenant } from "../../model/tenant.ts";
import { formatTime } from "../../model/time.ts";
import { WEBHOOK_STATUSES, type Webhook } from "../../model/webhook.ts";
import { ApiError, invalid } from "../../requests/errors.ts";
import {
  createdBetween,
  eventType,
  flag,
  subscriptionKey,
  time,
  wholeNumber,
  word,
} from "../../requests/fields.ts";
import { readEvent } from "../../store/events.ts";
import type { Answer } from "../answers/index.ts";
import type { ApiContext } from "../context.ts";
import { encodeCursor, type ListQuery, resumeList } from "../cursor.ts";
import {
  compressed,
  encodedBytes,
  type GatewayRequest,
  json,
  MAX_ENCODED_BODY_BYTES,
  type Reply,
} from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { webhookView, webhookWithData } from "../views.ts";

const scope = {
  subscription_key: subscriptionKey.optional(),
  created_after: time("start").optional(),
  created_before: time("end").optional(),
};

function renderRows(call: ApiContext, webhooks: Webhook[], includeData: boolean): Promise<string[]> {
  return together(
    webhooks.map(async (webhook) =>
      includeData
        ? await webhookWithData(call, webhook, await readEvent(call.table, webhook.tenantId, webhook.eventId))
        : JSON.stringify(await webhookView(call, webhook)),
    ),
  );
}

async function counted<T>(call: ApiContext, tenant: Tenant, counting: Promise<T>): Promise<T> {
  const result = await unlessOutOfTime(call, tenant.id, counting);
  if (!result) throw new ApiError("stillCounting");
  return result;
}

function statsView({ hours, outstanding }: Stats): Answer<"Stats"> {
  const totals = noCounts();
  for (const { counts } of hours) addCounts(totals, counts);
  const bySubscription = [...outstanding].map(([subscription_key, counts]) => ({
    subscription_key,
    ...counts,
  }));
  return {
    totals,
    data: hours.map(({ hourAt, counts }) => ({ hour: formatTime(hourAt), ...counts })),
    outstanding: bySubscription.reduce((sum, { waiting, failed }) => sum + waiting + failed, 0),
    outstanding_by_subscription: bySubscription,
    recovered: hours.reduce((sum, { recovered }) => sum + recovered, 0),
    cancelled: hours.reduce((sum, { cancelled }) => sum + cancelled, 0),
    recovered_by_hour: hours
      .filter(({ recovered, cancelled }) => recovered + cancelled > 0)
      .map(({ hourAt, recovered, cancelled }) => ({ hour: formatTime(hourAt), recovered, cancelled })),
  };
}

interface Rendering {
  gateway: GatewayRequest;
  query: ListQuery;
  size: number;
  /** Null under a cursor. */
  pageNumber: number | null;
}

/** Under a cursor, a page too large for one Lambda response is cut short. A numbered one cannot be. */
function pageReply(page: Page, rows: string[], rendering: Rendering): Reply {
  const { webhooks, more, total } = page;
  const { gateway, query, size, pageNumber } = rendering;
  const lastId = (rows.length === webhooks.length && page.lastId) || webhooks[rows.length - 1]?.id;
  const goesOn = more || rows.length < webhooks.length;
  const pagination: Answer<"WebhookList">["pagination"] = {
    current_page: pageNumber,
    next_page: pageNumber !== null && goesOn ? pageNumber + 1 : null,
    rows_per_page: size,
    total_pages: total === undefined ? null : Math.ceil(total / size),
    total_rows: total ?? null,
    next_cursor: goesOn && lastId ? encodeCursor(query, lastId) : null,
  };
  const reply = compressed(gateway, {
    status: 200,
    body: `{"data":[${rows.join(",")}],"pagination":${JSON.stringify(pagination)}}`,
  });
  // Escaping at most triples the length of a string of JSON.
  if (
    (reply.body?.length ?? 0) * 3 < MAX_ENCODED_BODY_BYTES ||
    encodedBytes(reply.body) <= MAX_ENCODED_BODY_BYTES
  )
    return reply;

  const fits = Math.floor(
    (MAX_ENCODED_BODY_BYTES - 4096) / Math.max(...rows.map((row) => encodedBytes(row))),
  );
  if (pageNumber !== null)
    throw invalid(
      "page_size",
      `is too large for events of this size; use page_size=${fits}, or include_data=false`,
    );
  return pageReply(page, rows.slice(0, Math.min(fits, rows.length - 1)), rendering);
}

export const historyRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/webhooks",
    operationId: "listWebhooks",
    summary: "List webhooks, newest first",
    access: "tenant",
    query: z.strictObject({
      ...scope,
      status: word(WEBHOOK_STATUSES).optional(),
      outstanding: flag
        .optional()
        .describe("With true, one row for each event that has not reached its subscription: the latest."),
      event_type: eventType.optional(),
      page: wholeNumber(1, 1_000_000_000).optional(),
      page_size: wholeNumber(1, MAX_PAGE_SIZE).optional(),
      cursor: z.string().max(1024).optional(),
      include_data: flag.optional(),
      include_totals: flag
        .optional()
        .describe("With false, the totals are null, and nothing is read to count them."),
    }),
    answers: { 200: "WebhookList" },
    async handle(call, request) {
      const { page, cursor, include_totals = true, ...given } = request.query;
      if (cursor && page) throw invalid("page", "cannot be used together with cursor");
      const { query, beforeId } = cursor ? resumeList(cursor, given) : { query: given, beforeId: ALL_IDS.to };
      const size = query.page_size ?? MAX_PAGE_SIZE;
      const tenant = await request.tenant();
      const listing = {
        range: intersect(createdBetween(query.created_after, query.created_before, "created_before"), {
          ...ALL_IDS,
          to: beforeId,
        }),
        filter: {
          status: query.status,
          eventType: query.event_type,
          subscriptionKey: query.subscription_key,
        },
        tenantId: tenant.id,
        skip: ((page ?? 1) - 1) * size,
        size,
        withTotal: include_totals && !cursor,
      };
      const pageNumber = cursor ? null : (page ?? 1);
      const found = query.outstanding
        ? await counted(call, tenant, listOutstanding(call, listing, subscriptionKeysOf(tenant)))
        : await listWebhooks(call, listing);
      const rows = await renderRows(call, found.webhooks, query.include_data ?? true);
      return pageReply(found, rows, { gateway: request.gateway, query, size, pageNumber });
    },
  }),
  route({
    method: "GET",
    path: "/v1/stats",
    operationId: "getStats",
    summary: "Count webhooks by status and hour, and the events that are outstanding",
    access: "tenant",
    query: z.strictObject(scope),
    answers: { 200: "Stats" },
    async handle(call, request) {
      const { subscription_key, created_after, created_before } = request.query;
      const range = createdBetween(created_after, created_before, "created_before");
      const tenant = await request.tenant();
      const scope = { tenantId: tenant.id, range, subscriptionKey: subscription_key };
      return json(
        200,
        statsView(await counted(call, tenant, countStats(call, scope, subscriptionKeysOf(tenant)))),
      );
    },
  }),
];
