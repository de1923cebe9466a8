import { expect } from "vitest";
import { startReknock } from "../support/reknock.ts";

export const idsOf = (polled) => polled.map(({ headers }) => headers["webhook-id"]);

/** One tenant with one poll subscription. */
export async function startPolling(fields = {}, options = {}) {
  const reknock = await startReknock(options);
  const tenant = await reknock.tenant();
  const subscription = await tenant.subscribe({}, { type: "poll", ...fields });
  const settle = (verb) => (polled) =>
    tenant.post(`${subscription.path}/${verb}`, { webhook_keys: polled.map((one) => one.webhook_key) });
  return {
    reknock,
    tenant,
    subscription,
    admin: reknock.admin,
    ack: settle("ack"),
    release: settle("release"),
    async poll(request = {}) {
      const { status, body, text } = await tenant.post(`${subscription.path}/poll`, request);
      expect(status, text.slice(0, 300)).toBe(200);
      return body.data;
    },
    /** One after another. An id such as `a1` has the ordering key `a`. Returns their webhooks. */
    async publish(...ids) {
      const webhooks = [];
      for (const event_id of ids)
        webhooks.push((await tenant.publish({ event_id, ordering_key: event_id[0] })).webhooks[0]);
      return webhooks;
    },
  };
}
