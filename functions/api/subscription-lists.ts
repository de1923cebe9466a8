import type * as z from "zod";
import { together } from "../async/together.ts";
import { countWaiting } from "../endpoints/waiting.ts";
import { failingRankOf } from "../model/failing.ts";
import type { SubscriptionRef } from "../model/subscription.ts";
import type { Tenant } from "../model/tenant.ts";
import { ApiError, invalid } from "../requests/errors.ts";
import { decodePosition, nextPosition } from "../requests/fields.ts";
import { findSubscription } from "../requests/lookups.ts";
import { listFailing } from "../store/failing.ts";
import { listByStatus, readSubscription } from "../store/subscriptions.ts";
import { readOwner } from "../store/tenants.ts";
import { backfillFailing } from "../subscriptions/backfill-failing.ts";
import type { SubscriptionWithRule } from "../subscriptions/manage.ts";
import type { Answer } from "./answers/index.ts";
import type { ApiContext } from "./context.ts";
import type { listQuery } from "./schemas/subscriptions.ts";
import { subscriptionView } from "./subscription-view.ts";

type Query = z.output<typeof listQuery>;
type List = Answer<"SubscriptionList">;

/** The largest subscriptions, escaped, fit a Lambda response at this many. */
const MAX_LISTED = 200;
/** Each one's webhooks are counted. */
const MAX_FAILING_LISTED = 50;
const MAX_COUNTED = 1000;

function rowsOf(
  call: ApiContext,
  found: (SubscriptionWithRule | undefined)[],
  { status, external_id, failing }: Query,
  readOnly: boolean,
): Promise<List["data"]> {
  const rankOf = (one: SubscriptionWithRule): number | undefined =>
    failing ? failingRankOf(one.subscription) : 0;
  const wanted = found
    .filter((one) => one !== undefined)
    .filter(({ subscription }) => !status || subscription.status === status)
    .filter(({ subscription }) => !external_id || subscription.externalId === external_id)
    .filter((one) => rankOf(one) !== undefined)
    .sort((a, b) => Number(rankOf(a)) - Number(rankOf(b)));
  return together(
    wanted.map(async (one) => {
      const [view, waiting] = await together([
        subscriptionView(call, one, { readOnly }),
        failing ? countWaiting(call, one.subscription, MAX_COUNTED) : undefined,
      ]);
      return { ...view, waiting };
    }),
  );
}

export async function listInTenant(
  call: ApiContext,
  tenant: Tenant,
  query: Query,
  readOnly: boolean,
): Promise<List> {
  const found = await together(
    tenant.rules.map(({ subscriptionKey }) => findSubscription(call, tenant, subscriptionKey)),
  );
  return { data: await rowsOf(call, found, query, readOnly) };
}

type Candidate = SubscriptionRef & { tenantKey?: string; position: string };

async function confirm(call: ApiContext, candidate: Candidate): Promise<SubscriptionWithRule | undefined> {
  const { tenantId, key } = candidate;
  const tenantKey = candidate.tenantKey ?? (await readSubscription(call.table, tenantId, key))?.tenantKey;
  const tenant = tenantKey === undefined ? undefined : await readOwner(call.table, { tenantKey, tenantId });
  return tenant && findSubscription(call, tenant, key);
}

async function failingCandidates(
  call: ApiContext,
  position: string | undefined,
  size: number,
): Promise<Candidate[]> {
  const [, rank, key] = /^(\d{1,16})#(.+)$/.exec(position ?? "") ?? [];
  if (position !== undefined && !Number.isSafeInteger(Number(rank)))
    throw invalid("cursor", "is not a cursor that we gave");
  if (position === undefined && !(await backfillFailing(call))) throw new ApiError("stillCounting");
  const listed = await listFailing(call.table, {
    after: key ? { rank: Number(rank), key } : undefined,
    size,
  });
  return listed.map((one) => ({ ...one, position: `${one.rank}#${one.key}` }));
}

/** `query` must have `failing` or a status. */
export async function listAcrossTenants(call: ApiContext, query: Query, readOnly: boolean): Promise<List> {
  const after = decodePosition(query.cursor);
  const size = Math.min(query.page_size, query.failing ? MAX_FAILING_LISTED : MAX_LISTED);
  const listed =
    query.failing || !query.status
      ? await failingCandidates(call, after, size + 1)
      : await listByStatus(call.table, query.status, { after, size: size + 1 });
  const found = await together(listed.slice(0, size).map((candidate) => confirm(call, candidate)));
  return {
    data: await rowsOf(call, found, query, readOnly),
    pagination: nextPosition(listed.length > size ? listed[size - 1]?.position : undefined),
  };
}
