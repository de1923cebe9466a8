import * as z from "zod";
import { together } from "../../async/together.ts";
import type { Job } from "../../model/job.ts";
import { PLATFORM_ID } from "../../model/tenant.ts";
import { formatTime } from "../../model/time.ts";
import { isExpired } from "../../model/webhook.ts";
import { ApiError } from "../../requests/errors.ts";
import { subscriptionKey } from "../../requests/fields.ts";
import { countJobResults } from "../../store/job-results.ts";
import { listRecoverJobs, readJob } from "../../store/jobs.ts";
import type { Answer } from "../answers/index.ts";
import type { ApiContext } from "../context.ts";
import { json } from "../gateway.ts";
import { type Route, type RouteRequest, route } from "../route.ts";
import { timeOrNull } from "../views.ts";

const MAX_LISTED = 50;

async function jobView(call: ApiContext, job: Job): Promise<Answer<"Job">> {
  const { cancellation, replayed = 0 } = job;
  const results = cancellation ? undefined : await countJobResults(call.table, job);
  return {
    job_key: job.key,
    kind: cancellation ? "cancel" : "recover",
    subscription_key: job.subscriptionKey,
    status: job.finishedAt === undefined ? "running" : "done",
    replayed: replayed + (results ? results.delivered + results.waiting + results.failed : 0),
    delivered: results?.delivered ?? null,
    waiting: results?.waiting ?? null,
    failed: results?.failed ?? null,
    cancelled: cancellation?.cancelled ?? null,
    already_sent: cancellation?.alreadySent ?? null,
    created_at: formatTime(job.createdAt),
    finished_at: timeOrNull(job.finishedAt),
  };
}

/** A cancellation is the platform's, whichever tenants it is about, so no tenant's token finds one. */
async function findJob(call: ApiContext, request: RouteRequest<unknown, unknown>): Promise<Job | undefined> {
  const key = request.param("job_key");
  if (!z.guid().safeParse(key).success) return undefined;
  const ofPlatform = request.principal?.tenant ? undefined : await readJob(call.table, PLATFORM_ID, key);
  if (ofPlatform?.kind === "cancel") return ofPlatform;
  const ofTenant = await readJob(call.table, (await request.tenant()).id, key);
  return ofTenant?.kind === "recover" ? ofTenant : undefined;
}

export const jobRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/jobs",
    operationId: "listJobs",
    summary: "List the last week's recover jobs, newest first",
    access: "tenant",
    query: z.strictObject({ subscription_key: subscriptionKey.optional() }),
    answers: { 200: "JobList" },
    async handle(call, request) {
      const jobs = await listRecoverJobs(
        call.table,
        (await request.tenant()).id,
        request.query.subscription_key,
      );
      const shown = jobs.filter((job) => !isExpired(job, call.clock.now())).slice(0, MAX_LISTED);
      return json(200, { data: await together(shown.map((job) => jobView(call, job))) });
    },
  }),
  route({
    method: "GET",
    path: "/v1/jobs/{job_key}",
    operationId: "getJob",
    summary: "Get the progress of a recover or a cancellation",
    access: "tenant",
    answers: { 200: "Job" },
    async handle(call, request) {
      const job = await findJob(call, request);
      if (!job || isExpired(job, call.clock.now())) throw new ApiError("jobNotFound");
      return json(200, await jobView(call, job));
    },
  }),
];
