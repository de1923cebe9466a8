import { once } from "../async/once.ts";
import { systemClock } from "../async/system-clock.ts";
import { type AwsClients, type AwsOverrides, createAwsClients } from "../aws/clients.ts";
import { type Config, readConfig } from "../config/config.ts";
import type { TenantRoles } from "../destinations/aws/tenant-roles.ts";
import type { ProxySettings } from "../destinations/http/proxy.ts";
import type { Resolver } from "../destinations/http/resolver.ts";
import { Sender } from "../destinations/http/sender.ts";
import type { Clock } from "../model/time.ts";
import { AdminTokens } from "../secrets/admin-tokens.ts";
import { cached, readSecret } from "../secrets/cached-secret.ts";
import { Keyring } from "../secrets/keyring.ts";
import { writeLine } from "../telemetry/stdout.ts";

/** What lives as long as a Lambda's process. */
export interface Runtime {
  config: Config;
  clock: Clock;
  aws: AwsClients;
  sender: Pick<Sender, "send" | "close">;
  tenantRoles(): Promise<TenantRoles>;
  keyring: Keyring;
  adminTokens: AdminTokens;
  writeLog(line: string): void;
}

export interface RuntimeOptions {
  env: Record<string, string | undefined>;
  clock?: Clock;
  aws?: AwsOverrides;
  resolver?: Resolver;
  writeLog?(line: string): void;
}

function proxyOf({ egressProxy }: Config, aws: AwsClients, clock: Clock): ProxySettings | undefined {
  if (!egressProxy) return undefined;
  const { url, loginSecret } = egressProxy;
  if (!loginSecret) return { url };
  return { url, login: cached(clock, async () => (await readSecret(aws.secrets, loginSecret)).value) };
}

export function createRuntime(options: RuntimeOptions): Runtime {
  const { clock = systemClock } = options;
  const config = readConfig(options.env);
  const aws = createAwsClients(options.aws);
  return {
    config,
    clock,
    aws,
    sender: new Sender({ clock, resolver: options.resolver, proxy: proxyOf(config, aws, clock) }),
    tenantRoles: once(async () => {
      const { TenantRoles } = await import("../destinations/aws/tenant-roles.ts");
      return new TenantRoles(aws, config, clock);
    }),
    keyring: new Keyring(aws.secrets, config.env.REKNOCK_ENCRYPTION_KEY_SECRET, clock),
    adminTokens: new AdminTokens(aws.secrets, config.env.REKNOCK_ADMIN_TOKEN_SECRET, clock),
    writeLog: options.writeLog ?? writeLine,
  };
}
