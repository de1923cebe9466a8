import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import type { Reknock } from "../contenders/reknock.ts";
import { eventId } from "../harness/events.ts";
import { TENANT, TYPES } from "../history/seed.ts";

export const WAYS = ["API", "CLI", "Browser"] as const;
export type Way = (typeof WAYS)[number];

export const REFERENCE_EVERY = 10;

export interface Desk {
  admin: Reknock["admin"];
  cli(...args: string[]): Promise<unknown>;
  /** One of the console's pages, or with `tenant` one of that tenant's, with nothing cached. */
  open(route: string, tenant?: string): Promise<Page>;
  /** Each way has a tenant of its name, whose dead letters at this subscription it recovers. */
  toRecover: Record<Way, string>;
}

type Question = Record<Way, (desk: Desk) => Promise<unknown>>;

const OF_TENANT = `tenant_key=${TENANT}`;
const referenced = (index: number): string => eventId(TENANT, index * REFERENCE_EVERY);

async function sees(opening: Page | Promise<Page>, text: string | RegExp): Promise<void> {
  await (await opening).getByText(text).locator("visible=true").first().waitFor();
}

/** Presses a button, and then the one that confirms it. */
async function act(opening: Promise<Page>, verb: string, label = `${verb}…`): Promise<Page> {
  const page = await opening;
  await page.getByRole("button", { name: label, exact: true }).click();
  await page.getByRole("dialog").getByRole("button", { name: verb, exact: true }).click();
  return page;
}

export interface Job {
  job_key: string;
  status: string;
  waiting: number | null;
  cancelled: number | null;
}

export async function finished(admin: Desk["admin"], { job_key }: Job, query = ""): Promise<Job> {
  for (; ; await sleep(100)) {
    const job = await admin<Job>("GET", `/v1/jobs/${job_key}?${query}`);
    if (job.status === "done" && !job.waiting) return job;
  }
}

export const QUESTIONS: Record<string, Question> = {
  "How many are outstanding?": {
    API: ({ admin }) => admin("GET", `/v1/stats?${OF_TENANT}`),
    CLI: ({ cli }) => cli("stats", "-t", TENANT),
    Browser: ({ open }) => sees(open("/", TENANT), "events are outstanding"),
  },
  "Which are they? The first page": {
    API: ({ admin }) => admin("GET", `/v1/webhooks?${OF_TENANT}&outstanding=true`),
    CLI: ({ cli }) => cli("list", "-t", TENANT, "--outstanding"),
    Browser: ({ open }) => sees(open("/deliveries?status=outstanding", TENANT), referenced(0)),
  },
  "Where is this payment?": {
    API: ({ admin }) => admin("GET", `/v1/events?reference=${referenced(50)}`),
    CLI: ({ cli }) => cli("events", "find", "--reference", referenced(50)),
    Browser: ({ open }) => sees(open(`/references?q=${referenced(50)}`), TYPES.rare),
  },
  "Who is failing?": {
    API: ({ admin }) => admin("GET", "/v1/webhook-subscriptions?failing=true"),
    CLI: ({ cli }) => cli("subscriptions", "list", "--failing"),
    Browser: ({ open }) => sees(open("/"), "Answered 503"),
  },
  "Recover dead letters, 1 for each 100, until delivered": {
    async API({ admin, toRecover }) {
      const path = `/v1/webhook-subscriptions/${toRecover.API}/recover?tenant_key=API`;
      await finished(admin, await admin("POST", path, { since: "2020-01-01" }), "tenant_key=API");
    },
    CLI: ({ cli, toRecover }) => cli("recover", toRecover.CLI, "-t", "CLI"),
    async Browser({ open }) {
      const page = await open("/", "Browser");
      await page.getByRole("button", { name: "failed events" }).click();
      await sees(page, "Everything has been delivered");
    },
  },
  "Pause the tenant, and resume it": {
    async API({ admin }) {
      await admin("PUT", `/v1/tenants/${TENANT}/pause`, {});
      await admin("DELETE", `/v1/tenants/${TENANT}/pause`);
    },
    async CLI({ cli }) {
      await cli("tenants", "pause", TENANT);
      await cli("tenants", "resume", TENANT);
    },
    Browser: ({ open }) => sees(act(act(open("/", TENANT), "Pause"), "Resume"), "Pause…"),
  },
  "Erase an event": {
    API: ({ admin }) => admin("DELETE", `/v1/events/${referenced(1)}/data?${OF_TENANT}`),
    CLI: ({ cli }) => cli("events", "erase", referenced(2), "-t", TENANT, "--yes"),
    Browser: ({ open }) =>
      sees(act(open(`/event?id=${referenced(3)}`, TENANT), "Erase", "Erase its data…"), "has been erased"),
  },
  "Count what a cancellation would end": {
    API: ({ admin }) =>
      admin("POST", "/v1/cancellations", { tenant_key: TENANT, created_after: "2020-01-01", dry_run: true }),
    CLI: ({ cli }) => cli("cancel", "-t", TENANT, "--since", "2020-01-01", "--dry-run"),
    async Browser({ open }) {
      const page = await open(`/cancel?tenant=${TENANT}`);
      await page.getByLabel("Created from").first().fill("2020-01-01");
      await page.getByRole("button", { name: "Count them" }).click();
      await page.locator("dialog h2").waitFor();
    },
  },
};
