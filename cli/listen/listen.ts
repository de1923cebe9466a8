import { type Input, type Message, type ReknockClient, ReknockError } from "../../client/index.ts";
import { formatTime, SECOND_MS } from "../../functions/model/time.ts";
import { type SecretFlags, signingSecretOf } from "../commands/secret-flags.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import { note, print, printJsonLine } from "../output.ts";
import { noteWarnings } from "../warnings.ts";
import { forward } from "./forward.ts";
import { keptSecret } from "./secret.ts";

export interface ListenFlags extends SecretFlags {
  eventTypes?: string[];
  format?: string;
  ordered?: boolean;
}

const IDLE_TIMEOUT_SECONDS = 120;
/** Also how soon one that failed comes again. */
const LEASE_SECONDS = 20;
const FORWARD_TIMEOUT_MS = 15 * SECOND_MS;
const CLEAN_UP_MS = 5 * SECOND_MS;
const SUBSCRIPTION_NOT_FOUND = "OWB0000107";

function isGone(error: unknown): boolean {
  return error instanceof ReknockError && error.code === SUBSCRIPTION_NOT_FOUND;
}

/** Puts a refusal of the token in the words of someone who was handed a link. */
function explained(error: unknown): unknown {
  if (!(error instanceof ReknockError)) return error;
  if (error.status === 403)
    return new Error(
      "This token may not listen. Use a tenant's token, or a portal link that is not read-only.",
    );
  const ended = error.status === 401 && error.body?.errors?.find(({ field }) => field === "token")?.message;
  return ended
    ? new Error(`Your link or token ${ended}. Open the portal again, and copy the new command from there.`)
    : error;
}

/** A temporary poll subscription, and the loop that forwards its webhooks. */
class Listener {
  private key?: string;
  /** What was last said about the connection, so that nothing is said twice in a row. */
  private trouble?: string;

  constructor(
    private readonly cli: Context,
    private readonly client: ReknockClient,
    private readonly url: URL,
    private readonly signal: AbortSignal,
  ) {}

  async run(settings: Input<"createSubscription">): Promise<void> {
    for (let isFirst = true; !this.signal.aborted; isFirst = false) {
      // Not aborted by Ctrl-C: without its answer there would be no key to delete.
      const created = await this.client.createSubscription(settings);
      this.key = created.subscription_key;
      if (isFirst) noteWarnings(created.warnings);
      note(
        `Ready. Forwarding ${created.event_types.join(", ")} to ${this.url.origin}${this.url.pathname}. Ctrl-C stops.`,
      );
      await this.forwardAll(this.key).catch((error: unknown) => {
        if (!isGone(error)) throw error;
        this.key = undefined;
        note(
          "The subscription was deleted, as happens after two minutes offline. What it held is not forwarded.",
        );
      });
    }
  }

  private async forwardAll(subscription_key: string): Promise<void> {
    const request = { ...this.cli.scope, subscription_key, lease_seconds: LEASE_SECONDS };
    const messages = this.client.messages(request, {
      signal: this.signal,
      maxWaitMs: SECOND_MS,
      // A laptop is much further from Reknock than from its own server.
      ackTogether: true,
      onError: () => this.report("Reknock cannot be reached. Trying again."),
      onPoll: ({ wait_reason }) =>
        this.report(wait_reason && `Nothing comes while delivery is ${wait_reason}.`),
    });
    for await (const message of messages) await this.forwardOne(message);
  }

  private report(trouble: string | undefined): void {
    if (trouble !== this.trouble) note(trouble ?? "Listening again.");
    this.trouble = trouble;
  }

  private async forwardOne(message: Message): Promise<void> {
    const { cli, signal } = this;
    const { webhook_key, event_id, event_type } = message;
    const answer = await forward(this.url, message, { timeoutMs: FORWARD_TIMEOUT_MS, signal });
    if (answer.error) message.retryLater();
    if (answer.error && signal.aborted) return;
    if (cli.flags.json) return printJsonLine({ webhook_key, event_id, event_type, ...answer });
    const result = answer.error
      ? `${answer.error}; again within ${LEASE_SECONDS} s`
      : `HTTP ${answer.status}`;
    await print(`${formatTime(Date.now())}  ${event_type}  ${event_id}  ${answer.duration_ms} ms  ${result}`);
  }

  async cleanUp(): Promise<void> {
    if (!this.key) return;
    const subscription = { ...this.cli.scope, subscription_key: this.key };
    await this.client
      .deleteSubscription(subscription, { signal: AbortSignal.timeout(CLEAN_UP_MS) })
      .catch((error: unknown) => {
        if (!isGone(error)) note("The subscription is left for Reknock to delete, within three minutes.");
      });
  }
}

async function secretOf(
  apiUrl: string,
  tenantKey: string,
  flags: SecretFlags,
): Promise<{ secret?: string; plain_secret?: string }> {
  const given = await signingSecretOf(flags);
  if ((given.secret ?? given.plain_secret) !== undefined) {
    note("Signing with the secret that you gave.");
    return given;
  }
  const secret = await keptSecret(apiUrl, tenantKey);
  note(`Signing secret: ${secret}`);
  return { secret };
}

export async function listen(cli: Context, url: URL, flags: ListenFlags): Promise<void> {
  const target = await cli.target("change");
  const client = await cli.clientOf(target);
  const stop = new AbortController();
  const listener = new Listener(cli, client, url, stop.signal);
  try {
    const tenantKey = (await client.getIdentity(cli.scope)).tenant_key ?? cli.namedTenant.tenant_key;
    const secret = await secretOf(target.url, tenantKey, flags);
    // npx passes on a Ctrl-C that this process has had already, so a second signal must not cut the clean-up short.
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"])
      process.on(name, () => {
        stop.abort();
        setTimeout(() => process.exit(EXIT.failed), 2 * CLEAN_UP_MS).unref();
      });
    await listener.run({
      ...cli.scope,
      ...secret,
      type: "poll",
      description: `reknock listen, to ${url.host}`,
      accepts_examples: true,
      idle_timeout_seconds: IDLE_TIMEOUT_SECONDS,
      event_types: flags.eventTypes,
      format: flags.format,
      ordered: flags.ordered,
    });
  } catch (error) {
    throw explained(error);
  } finally {
    await listener.cleanUp();
  }
}
