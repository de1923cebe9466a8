import type { Command } from "commander";
import type { Input, Schemas } from "../../client/index.ts";
import { oneOf, seconds } from "../arguments.ts";
import { confirm } from "../confirm.ts";
import type { Context } from "../context.ts";
import { note } from "../output.ts";
import { reportAttempts } from "../webhooks.ts";
import { type SettingFlags, settingsOf, withSettingFlags } from "./subscription-flags.ts";

type Status = Schemas["Subscription"]["status"];
const STATUSES: Status[] = ["PENDING", "ACTIVE", "ERROR", "DISABLED"];
const SECRET = ["--secret <whsec_…>", "bring your own signing secret"] as const;

export function addSubscriptions(program: Command, cli: Context): void {
  const subscriptions = program.command("subscriptions").description("manage a tenant's endpoints");
  const one = (name: string, description: string): Command =>
    subscriptions.command(`${name} <subscription_key>`).description(description);
  const named = (subscription_key: string): Input<"getSubscription"> => ({ ...cli.scope, subscription_key });

  async function showSaved(subscription: Schemas["Subscription"]): Promise<void> {
    await cli.show(subscription);
    if (subscription.status === "PENDING")
      note("Its ping had no 2xx, so its events are held. Reknock pings again by itself, soon.");
  }

  async function change(key: string, fields: Partial<Input<"updateSubscription">>): Promise<void> {
    await showSaved(await (await cli.connect("change")).updateSubscription({ ...fields, ...named(key) }));
  }

  subscriptions
    .command("list")
    .description("list a tenant's subscriptions or, with only --status, every tenant's")
    .option("--status <status>", STATUSES.join(", "), oneOf(STATUSES))
    .action(async ({ status }: { status?: Status }) =>
      cli.showRows((await cli.connect("read")).subscriptions({ ...cli.scope, status }), "subscriptions", {
        SUBSCRIPTION: (row) => row.subscription_key,
        TENANT: (row) => row.tenant_key,
        STATUS: (row) => row.status,
        FLOW: (row) => (row.flow === "paced" ? `paced (${row.flow_reason})` : row.flow),
        "WAITING SINCE": (row) => row.waiting_since,
        "FAILING SINCE": (row) => row.failing_since,
        "LAST ERROR": (row) => row.last_error,
        "EVENT TYPES": (row) => row.event_types,
        URL: (row) => row.url,
      }),
    );

  withSettingFlags(subscriptions.command("create <url>").description("add an endpoint, and ping it"))
    .option(...SECRET)
    .action(async (url: string, flags: SettingFlags & { secret?: string }) => {
      const request = { ...cli.scope, ...settingsOf(flags), url, secret: flags.secret };
      await showSaved(await (await cli.connect("change")).createSubscription(request));
    });

  one("show", "show a subscription").action(async (key: string) =>
    cli.show(await (await cli.connect("read")).getSubscription(named(key))),
  );

  withSettingFlags(one("update", "change a subscription; what is not named stays as it is"))
    .option("--endpoint <url>", "its new URL, which is pinged")
    .option("--no-filter", "remove the filter")
    .option("--no-header", "remove the custom headers")
    .option("--no-rate-limit", "remove the rate limit")
    .option("--no-max-concurrency", "remove the limit on requests in flight")
    .action((key: string, flags: SettingFlags & { endpoint?: string }) =>
      change(key, { ...settingsOf(flags), url: flags.endpoint }),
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

  one("test", "send a ping now").action(async (key: string) => {
    const webhook = await (await cli.connect("change")).testSubscription(named(key));
    await reportAttempts(cli, webhook, [webhook]);
  });

  one("secret", "print its signing secret").action(async (key: string) => {
    const answer = await (await cli.connect("read")).getSecret(named(key));
    await cli.say(answer, answer.secret);
  });

  one("rotate-secret", "replace its signing secret, and print the new one")
    .option(...SECRET)
    .option("--overlap <duration>", "how long the old one also signs; 1d by default", seconds)
    .action(async (key: string, { secret, overlap }: { secret?: string; overlap?: number }) => {
      const request = { ...named(key), secret, overlap_seconds: overlap };
      const answer = await (await cli.connect("change")).rotateSecret(request);
      await cli.say(answer, answer.secret);
    });
}
