import { randomBytes } from "node:crypto";
import { type ReknockClient, ReknockError, type Schemas } from "../../client/index.ts";
import { DAY_MS, MINUTE_MS, parseTime, SECOND_MS } from "../../functions/model/time.ts";
import { type Finding, fail, ok, skip, warn } from "./finding.ts";
import { until } from "./until.ts";

const TENANT_NAME = "reknock doctor";
const TENANT_KEY = /^reknock-doctor-[0-9a-f]{12}$/;
/** An older one's doctor was killed before it could clean up. */
const ABANDONED_MS = 10 * MINUTE_MS;

/*
 * The first gap is an SQS delay. The second is too short for the platform to be warned of a failing endpoint
 * at once. The last keeps an abandoned probe from dead-lettering soon.
 */
const GAPS_SECONDS = [3, 25 * 60, (6 * DAY_MS) / SECOND_MS];
const TIMER_TIMEOUT_MS = 45 * SECOND_MS;
const PUNCTUAL_SECONDS = 2;

/**
 * One webhook, of a tenant made for the purpose, to the deployment's own /health. That answers a POST with
 * 405, which proves the way out and back, and sets off retries.
 */
export class Probe {
  readonly scope = { tenant_key: `reknock-doctor-${randomBytes(6).toString("hex")}` };
  /** As last seen, once its first attempt has gone as it should. */
  webhook?: Schemas["Webhook"];
  private mayExist = false;

  constructor(
    private readonly client: ReknockClient,
    private readonly url: string,
  ) {}

  async checkTable(): Promise<Finding> {
    this.mayExist = true;
    await this.client.putTenant({ ...this.scope, name: TENANT_NAME });
    await this.client.getTenant(this.scope);
    return ok("a tenant was written and read back");
  }

  async checkFirstAttempt(): Promise<Finding> {
    const url = `${this.url.replace(/\/+$/, "")}/health`;
    try {
      await this.client.createSubscription({ ...this.scope, url, verify: false, retry_policy: GAPS_SECONDS });
    } catch (error) {
      const refusesItself = error instanceof ReknockError && error.body?.errors?.[0]?.field === "url";
      if (refusesItself && url.startsWith("http:"))
        return skip("with --public-only it cannot send to itself");
      throw error;
    }
    const { webhooks } = await this.client.publish({
      ...this.scope,
      event_type: "doctor.probe",
      event_data: {},
    });
    const [webhook] = webhooks;
    if (!webhook) return fail("the event made no webhook");
    const { data } = await this.client.listAttempts({ ...this.scope, webhook_key: webhook.webhook_key });
    const [first] = data;
    if (!first) return fail("no attempt was made inside the publish request");
    if (first.response_status !== 405)
      return fail(`${url} should have answered 405, but: ${first.error ?? `HTTP ${first.response_status}`}`);
    this.webhook = webhook;
    return ok(`a signed request went out and was answered in ${first.duration_ms} ms`);
  }

  async checkTimer({ webhook_key, next_attempt_at }: Schemas["Webhook"]): Promise<Finding> {
    const named = { ...this.scope, webhook_key };
    this.webhook = await until(TIMER_TIMEOUT_MS, async () => {
      const webhook = await this.client.getWebhook(named);
      return webhook.attempts_made > 1 && webhook;
    });
    const second = (await this.client.listAttempts(named)).data[1];
    if (!second)
      return fail(`no retry came in ${TIMER_TIMEOUT_MS / SECOND_MS} s; see the worker's log and queue`);
    const lateSeconds =
      ((parseTime(second.started_at) ?? 0) - (parseTime(next_attempt_at ?? "") ?? 0)) / SECOND_MS;
    if (lateSeconds < 0) return fail(`a retry came ${-lateSeconds} s early`);
    const detail = `a retry started ${lateSeconds} s after it was due`;
    return lateSeconds <= PUNCTUAL_SECONDS
      ? ok(detail)
      : warn(`${detail}; a cold start or a backlog can do that`);
  }

  /** Deleting the tenant removes its open webhook without failing it. */
  async remove(): Promise<void> {
    if (this.mayExist) await this.removeTenant(this.scope.tenant_key);
  }

  private async removeTenant(tenant_key: string): Promise<void> {
    await this.client.deleteTenant({ tenant_key }).catch((error: unknown) => {
      if (!(error instanceof ReknockError && error.status === 404)) throw error;
    });
  }

  async cleanUp(): Promise<Finding> {
    await this.remove();
    const abandoned: string[] = [];
    for await (const { tenant_key, name, created_at } of this.client.tenants()) {
      const isProbe = TENANT_KEY.test(tenant_key) && name === TENANT_NAME;
      if (isProbe && (parseTime(created_at) ?? 0) < Date.now() - ABANDONED_MS) abandoned.push(tenant_key);
    }
    for (const key of abandoned) await this.removeTenant(key);
    return ok(`deleted ${[this.scope.tenant_key, ...abandoned].join(", ")}`);
  }
}
