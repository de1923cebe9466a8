import type { Command } from "commander";
import type { Schemas } from "../../client/index.ts";
import type { Context } from "../context.ts";
import { UsageError } from "../exit.ts";
import { note } from "../output.ts";
import type { Intent } from "../target.ts";

interface Kind {
  publish?: boolean;
  support?: boolean;
}

interface Tokens {
  list(): Promise<Schemas["TokenList"]>;
  create(): Promise<Schemas["NewToken"]>;
  revoke(token: { token_id: string }): Promise<unknown>;
}

async function tokensOf(cli: Context, { publish, support }: Kind, intent: Intent): Promise<Tokens> {
  if ([cli.flags.tenant, publish, support].filter(Boolean).length !== 1)
    throw new UsageError("Give one of --tenant, --publish and --support.");
  const client = await cli.connect(intent);
  if (publish)
    return {
      list: client.listPublishTokens,
      create: client.createPublishToken,
      revoke: client.deletePublishToken,
    };
  if (support)
    return {
      list: client.listSupportTokens,
      create: client.createSupportToken,
      revoke: client.deleteSupportToken,
    };
  const owner = cli.namedTenant;
  return {
    list: () => client.listTenantTokens(owner),
    create: () => client.createTenantToken(owner),
    revoke: (token) => client.deleteTenantToken({ ...owner, ...token }),
  };
}

export function addTokens(program: Command, cli: Context): void {
  const tokens = program
    .command("tokens")
    .description("list, create and revoke tenant, publish and support tokens");
  const add = (usage: string, description: string): Command =>
    tokens
      .command(usage)
      .description(description)
      .option("--publish", "publish tokens, which serve every tenant")
      .option("--support", "support tokens, which read every tenant and change nothing");

  add("list", "list the ids of tokens").action(async (kind: Kind) => {
    const { data } = await (await tokensOf(cli, kind, "read")).list();
    await cli.showRows(data, "tokens", {
      ID: (token) => token.token_id,
      CREATED: (token) => token.created_at,
    });
  });

  add("create", "create a token, and print it").action(async (kind: Kind) => {
    const created = await (await tokensOf(cli, kind, "change")).create();
    await cli.say(created, created.token);
    if (!cli.flags.json) note(`It is shown only once. Its id, for revoking it, is ${created.token_id}.`);
  });

  add("revoke <token_id>", "revoke a token").action(async (token_id: string, kind: Kind) => {
    await (await tokensOf(cli, kind, "change")).revoke({ token_id });
    await cli.say({ token_id, revoked: true }, `Revoked the token ${token_id}.`);
  });
}
