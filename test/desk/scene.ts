import { SECOND, startScene } from "../support/reknock.ts";

/** An endpoint that turns down the events in `refused` with a 422, which says nothing against the endpoint itself. */
export async function startDesk({ refuse = [], subscription = {}, ...options } = {}) {
  const refused = new Set(refuse);
  const scene = await startScene({
    answer: ({ id, body }, response) =>
      refused.has(id) ? void response.writeHead(422).end(`Cannot take ${body}`) : 200,
    subscription: { retry_policy: [], ...subscription },
    ...options,
  });
  const { reknock, tenant, receiver } = scene;
  const { admin } = reknock;
  const jobOf = async ({ job_key }, api = admin) => (await api.get(`/v1/jobs/${job_key}`)).body;
  return {
    ...scene,
    admin,
    refused,
    jobOf,
    publishEach: (ids, fields = {}) =>
      tenant.publishMany(ids.length, (index) => ({ event_id: ids[index], ...fields })),
    /** The ids that the endpoint has taken, in order. */
    delivered: () => receiver.events.filter(({ status }) => status === 200).map(({ id }) => id),
    outstanding: async (query = "") =>
      (await tenant.list(`outstanding=true&${query}`)).data.map(({ event_id }) => event_id).sort(),
    stats: async () => (await tenant.get("/v1/stats")).body,
    event: async (id) => (await tenant.get(`/v1/events/${id}`)).body,
    async recover(range = {}) {
      await reknock.advance(SECOND);
      const { body } = await tenant.post(`${scene.subscription.path}/recover`, range);
      reknock.clock.at += 1;
      await reknock.advance(5 * SECOND);
      return jobOf(body, tenant);
    },
    /** What the dry run counts, and the job once it has had time. */
    async cancel(selector) {
      const dryRun = (await admin.post("/v1/cancellations", { ...selector, dry_run: true })).body;
      const { body } = await admin.post("/v1/cancellations", selector);
      await reknock.advance(3 * SECOND);
      return { ...dryRun, ...(await jobOf(body)) };
    },
  };
}
