import { formatTime, HOUR_MS } from "../../../functions/model/time.ts";
import { WEBHOOK_STATUSES } from "../../../functions/model/webhook.ts";
import { succeeded } from "./attempts.ts";
import { checkWaitingFor } from "./order.ts";
import { mayLackPayload } from "./payloads.ts";

/**
 * The webhooks that an answer must count, and those that it may. They differ only by rows that came, went or
 * (for a status) changed while it was being read, or within the index's lag before. At rest they are the same.
 */
function candidates(observer, query, askedAt) {
  const { now, world } = observer;
  const from = query.created_after ? Date.parse(`${query.created_after}Z`) : 0;
  const to = query.created_before ? Date.parse(`${query.created_before}Z`) + 1000 : Number.POSITIVE_INFINITY;
  const [must, may] = [[], []];
  for (const webhook of observer.ofTenant()) {
    const { row, createdAt, storedAt, writtenAt } = webhook;
    const wanted =
      createdAt >= from &&
      createdAt < to &&
      row.eventType === (query.event_type ?? row.eventType) &&
      row.subscriptionKey === (query.subscription_key ?? row.subscriptionKey);
    if (!wanted || row.expiresAt < askedAt - world.skewMs) continue;
    const changing = query.status && writtenAt >= askedAt - world.scenario.indexLagMs;
    if (!changing && row.status !== (query.status ?? row.status)) continue;
    may.push(webhook);
    if (!changing && storedAt < askedAt && !(row.expiresAt <= now + world.skewMs)) must.push(webhook);
  }
  return { must, may };
}

function checkCount(observer, count, { must, may }, what) {
  const right = count >= must.length && count <= may.length;
  observer.require(right, "history", () => `${what} is ${count}, not ${must.length} to ${may.length}`);
}

const newestFirst = (a, b) => (a.id < b.id ? 1 : -1);

export function checkList(observer, query, { body, text, lambda }) {
  const found = candidates(observer, query, lambda.startedAt);
  const name = `The list ${JSON.stringify(query)}`;
  const { total_rows } = body.pagination;
  if (total_rows !== null || !lambda.harmed) checkCount(observer, total_rows ?? -1, found, `${name}'s total`);
  const listed = body.data.map(({ webhook_key }) => observer.webhooks.get(webhook_key));
  const inOrder = listed.every(
    (webhook, at) => found.may.includes(webhook) && !(listed[at - 1]?.id <= webhook.id),
  );
  observer.require(inOrder, "history", `${name} has a row that is wrong, doubled or out of order`);
  for (const { key, requests, row, event } of listed) {
    const shown =
      requests.length === 0 || text.includes(requests[0].body) || row.expiresAt <= observer.now + 1000;
    observer.require(
      shown || mayLackPayload(observer, event),
      "same body",
      `${name} does not show the delivered body of ${key}`,
    );
  }
  for (const [at, webhook] of listed.entries()) checkWaitingFor(observer, webhook, body.data[at], lambda);
  if (found.must.length < found.may.length) return;
  const skip = (query.page - 1) * query.page_size;
  const page = found.must.sort(newestFirst).slice(skip, skip + query.page_size);
  const exact = page.length === listed.length && page.every((webhook, at) => webhook === listed[at]);
  observer.require(
    exact,
    "history",
    `${name} has ${listed.length} rows, which are not the ${page.length} due`,
  );
}

export function checkStats(observer, query, { body, lambda }) {
  const hourOf = ({ createdAt }) => formatTime(createdAt - (createdAt % HOUR_MS));
  const name = `The stats ${JSON.stringify(query)}`;
  for (const status of WEBHOOK_STATUSES) {
    const { must, may } = candidates(observer, { ...query, status }, lambda.startedAt);
    checkCount(observer, body.totals[status], { must, may }, `${name}' total of ${status}`);
    for (const { hour, [status]: count } of body.data) {
      const within = (webhook) => hourOf(webhook) === hour;
      checkCount(
        observer,
        count,
        { must: must.filter(within), may: may.filter(within) },
        `${name}' ${hour} ${status}`,
      );
    }
  }
  const total = WEBHOOK_STATUSES.reduce((sum, status) => sum + body.totals[status], 0);
  checkCount(observer, total, candidates(observer, query, lambda.startedAt), `${name}' total`);
}

/** Where an attempt was cut short, the log has its repeat. */
export function checkAttemptLog(observer, { key, requests, row }, { body }) {
  const made = row.failures + (row.extras ?? 0) + (row.status === "sent" ? 1 : 0);
  // The log leaves out all but the latest probes.
  if (row.extras > 100) return;
  const keptFrom = observer.now - 2 * observer.world.product.MAX_HOLD_MS;
  const isListed = ({ number }) => body.data.some((attempt) => attempt.number === number);
  const expected = Array.from({ length: made }, (_, index) =>
    requests.findLast(({ number }) => number === index + 1),
  )
    // A failed attempt is kept for the retention or two holds, which its webhook can outlast.
    .filter(
      (request) =>
        isListed(request) ||
        observer.now < row.keepUntil ||
        request.startedAt > keptFrom ||
        succeeded(request),
    )
    .map(({ number, status }) => `${number}:${status ?? null}`)
    .join();
  const logged = body.data.map(({ number, response_status }) => `${number}:${response_status}`).join();
  observer.require(logged === expected, "history", `The attempts of ${key} are ${logged}, not ${expected}`);
}
