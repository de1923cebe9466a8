import type { Command } from "commander";
import { time, word } from "../arguments.ts";
import { confirm } from "../confirm.ts";
import type { Context } from "../context.ts";

export function addTenants(program: Command, cli: Context): void {
  const tenants = program.command("tenants").description("list, create, pause and delete tenants");

  tenants
    .command("list")
    .description("list every tenant")
    .option("--prefix <text>", "only those whose key begins so", word)
    .action(async ({ prefix }: { prefix?: string }) =>
      cli.showRows((await cli.connect("read")).tenants({ prefix }), "tenants", {
        TENANT: (tenant) => tenant.tenant_key,
        CREATED: (tenant) => tenant.created_at,
        PAUSED: (tenant) =>
          tenant.paused_until ? `until ${tenant.paused_until}` : tenant.paused ? "yes" : "",
        NAME: (tenant) => tenant.name,
      }),
    );

  tenants
    .command("create <tenant_key>")
    .description("create a tenant, or rename one that exists")
    .option("--name <name>", "as the portal shows it")
    .option("--high-volume", "for over 4,000 webhooks a second; only when it is created")
    .action(async (tenant_key: string, { name, highVolume }: { name?: string; highVolume?: true }) =>
      cli.show(await (await cli.connect("change")).putTenant({ tenant_key, name, high_volume: highVolume })),
    );

  tenants
    .command("show <tenant_key>")
    .description("show a tenant")
    .action(async (tenant_key: string) =>
      cli.show(await (await cli.connect("read")).getTenant({ tenant_key })),
    );

  tenants
    .command("pause <tenant_key>")
    .description("hold all of a tenant's webhooks; the tenant cannot undo it")
    .option("--until <time>", "a time in UTC, or a duration such as 2h", time("end", "ahead"))
    .action(async (tenant_key: string, { until }: { until?: string }) => {
      const tenant = await (await cli.connect("change")).pauseTenant({ tenant_key, until });
      const end = tenant.paused_until ? `${tenant.paused_until} UTC` : "it is resumed";
      await cli.say(tenant, `Paused ${tenant.tenant_key} until ${end}.`);
    });

  tenants
    .command("resume <tenant_key>")
    .description("end a pause, which sends what was held")
    .action(async (tenant_key: string) => {
      await (await cli.connect("change")).resumeTenant({ tenant_key });
      await cli.say({ tenant_key, paused: false }, `Resumed ${tenant_key}.`);
    });

  tenants
    .command("delete <tenant_key>")
    .description("delete a tenant, with its subscriptions, tokens and history")
    .option("-y, --yes", "do not ask")
    .action(async (tenant_key: string, options: { yes?: boolean }) => {
      const client = await cli.connect("change");
      await confirm(`Delete the tenant ${tenant_key} and all its history?`, options);
      await client.deleteTenant({ tenant_key });
      await cli.say({ tenant_key, deleted: true }, `Deleted the tenant ${tenant_key}.`);
    });
}
