import type { Command } from "commander";
import type { Input, Schemas } from "../../client/index.ts";
import { SUBSCRIPTION_TYPES, type SubscriptionType } from "../../functions/model/destination.ts";
import { oneOf, seconds, word } from "../arguments.ts";
import { confirm } from "../confirm.ts";
import type { Context } from "../context.ts";
import { UsageError } from "../exit.ts";
import { note, print, printFields, write } from "../output.ts";
import { noteWarnings } from "../warnings.ts";
import { reportAttempts } from "../webhooks.ts";
import { type SecretFlags, signingSecretOf, withSigningSecretFlags } from "./secret-flags.ts";
import { type SettingFlags, SIGNING, settingsOf, withSettingFlags } from "./subscription-flags.ts";
import { addSubscriptionList } from "./subscription-list.ts";
import { addTransfer } from "./transfer.ts";

interface RotateFlags extends SecretFlags {
  signing?: Schemas["Subscription"]["signing"];
  overlap?: number;
}

/** A plain secret may hold a tab or a line break, which a script must get as it is. */
function printSecret(secret: string): Promise<void> {
  return process.stdout.isTTY ? print(secret) : write(`${secret}\n`);
}

export function addSubscriptions(program: Command, cli: Context): void {
  const subscriptions = program.command("subscriptions").description("manage a tenant's endpoints");
  const one = (name: string, description: string): Command =>
    subscriptions.command(`${name} <subscription_key>`).description(description);
  const named = (subscription_key: string): Input<"getSubscription"> => ({ ...cli.scope, subscription_key });

  /** A person is spared the PEMs. */
  function show(subscription: Schemas["Subscription"]): Promise<void> {
    const tls = subscription.tls && { ...subscription.tls, ca: undefined, cert: undefined };
    const { warnings: _, ...fields } = subscription;
    return cli.show(subscription, () => printFields({ ...fields, tls }));
  }

  async function showSaved(subscription: Schemas["Subscription"]): Promise<void> {
    await show(subscription);
    noteWarnings(subscription.warnings);
    if (subscription.status === "PENDING")
      note("Its ping had no 2xx, so its events are held. Reknock pings again by itself, soon.");
  }

  async function change(key: string, fields: Partial<Input<"updateSubscription">>): Promise<void> {
    await showSaved(await (await cli.connect("change")).updateSubscription({ ...fields, ...named(key) }));
  }

  addSubscriptionList(subscriptions, cli);

  withSettingFlags(subscriptions.command("create [url]").description("add an endpoint, and ping it"))
    .option(
      "--type <type>",
      `${SUBSCRIPTION_TYPES.join(", ")}; only http has a URL`,
      oneOf(SUBSCRIPTION_TYPES),
    )
    .action(
      async (url: string | undefined, { type, ...flags }: SettingFlags & { type?: SubscriptionType }) => {
        if (url === undefined && (type ?? "http") === "http")
          throw new UsageError("Give the endpoint's URL, or another --type.");
        const request = { ...cli.scope, ...(await settingsOf(flags)), type, url };
        await showSaved(await (await cli.connect("change")).createSubscription(request));
      },
    );

  one("show", "show a subscription").action(async (key: string) =>
    show(await (await cli.connect("read")).getSubscription(named(key))),
  );

  withSettingFlags(one("update", "change a subscription; what is not named stays as it is"))
    .option("--endpoint <url>", "its new URL, which is pinged")
    .option("--no-filter", "remove the filter")
    .option("--no-header", "remove the custom headers")
    .option("--no-rate-limit", "remove the rate limit")
    .option("--no-max-concurrency", "remove the limit on requests in flight")
    .option("--no-external-id", "remove the external id")
    .option("--no-idle-timeout", "keep it however long nobody polls")
    .option("--no-tls", "remove the CA and the client certificate")
    .option("--no-oauth2", "stop asking for tokens")
    .action(async (key: string, flags: SettingFlags & { endpoint?: string }) =>
      change(key, { ...(await settingsOf(flags)), url: flags.endpoint }),
    );

  one("enable", "make it ACTIVE, which sends what was held").action((key: string) =>
    change(key, { status: "ACTIVE" }),
  );
  one("disable", "hold its events until it is enabled; each fails after 7 days").action((key: string) =>
    change(key, { status: "DISABLED" }),
  );

  one("delete", "delete it; its open webhooks fail, unsent")
    .option("-y, --yes", "do not ask")
    .action(async (key: string, options: { yes?: boolean }) => {
      const client = await cli.connect("change");
      await confirm(`Delete the subscription ${key}, and give up its open webhooks?`, options);
      await client.deleteSubscription(named(key));
      await cli.say({ subscription_key: key, deleted: true }, `Deleted the subscription ${key}.`);
    });

  one("test", "send a ping now")
    .option("--event-type <type>", "send the catalogue's example of this type instead", word)
    .action(async (key: string, { eventType }: { eventType?: string }) => {
      const webhook = await (await cli.connect("change")).testSubscription({
        ...named(key),
        event_type: eventType,
      });
      await reportAttempts(cli, webhook, [webhook]);
    });

  one("secret", "print its signing secret").action(async (key: string) => {
    const answer = await (await cli.connect("read")).getSecret(named(key));
    await cli.show(answer, () => printSecret(answer.secret));
  });

  withSigningSecretFlags(one("rotate-secret", "replace its signing secret, and print the new one"))
    .option(...SIGNING)
    .option("--overlap <duration>", "how long the old one also signs; 1d by default", seconds)
    .action(async (key: string, { signing, overlap, ...flags }: RotateFlags) => {
      const request = { ...named(key), ...(await signingSecretOf(flags)), signing, overlap_seconds: overlap };
      const answer = await (await cli.connect("change")).rotateSecret(request);
      await cli.show(answer, () => printSecret(answer.secret));
    });

  addTransfer(subscriptions, cli);
}
