import type { Command } from "commander";
import { seconds } from "../arguments.ts";
import type { Context } from "../context.ts";
import { note } from "../output.ts";

interface LinkFlags {
  expiresIn?: number;
  readOnly?: boolean;
  actor?: string;
}

function withLinkFlags(command: Command): Command {
  return command
    .option("--expires-in <duration>", "such as 15m; an hour by default, a day at most", seconds)
    .option("--read-only", "it can change nothing, and reveal no secret")
    .option("--actor <name>", "who it is for, as the audit log should name them");
}

function requestOf({ expiresIn, readOnly, actor }: LinkFlags): {
  expires_in?: number;
  read_only?: boolean;
  actor?: string;
} {
  return { expires_in: expiresIn, read_only: readOnly, actor };
}

export function addLinks(program: Command, cli: Context): void {
  async function showLink(link: { url: string; read_only: boolean }, asked: LinkFlags): Promise<void> {
    await cli.say(link, link.url);
    if (link.read_only && !asked.readOnly) note("The link is read-only, as your token is.");
  }

  const portal = program.command("portal").description("make and revoke links to a tenant's portal");

  withLinkFlags(portal.command("link").description("print a link that opens the tenant's portal")).action(
    async (flags: LinkFlags) => {
      const request = { ...cli.namedTenant, ...requestOf(flags) };
      await showLink(await (await cli.connect("change")).createPortalLink(request), flags);
    },
  );

  portal
    .command("revoke")
    .description("revoke all of the tenant's links")
    .action(async () => {
      const tenant = cli.namedTenant;
      await (await cli.connect("change")).revokePortalLinks(tenant);
      await cli.say({ ...tenant, revoked: true }, `Revoked every portal link of ${tenant.tenant_key}.`);
    });

  withLinkFlags(program.command("console").description("print a link that opens the platform's console"))
    .option("--revoke", "instead, revoke every console link, and the portal links that they opened")
    .action(async ({ revoke, ...flags }: LinkFlags & { revoke?: boolean }) => {
      const client = await cli.connect("change");
      if (!revoke) return showLink(await client.createConsoleLink(requestOf(flags)), flags);
      await client.revokeConsoleLinks();
      await cli.say({ revoked: true }, "Revoked every console link.");
    });
}
