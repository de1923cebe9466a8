import type { Command } from "commander";
import type { Input } from "../../client/index.ts";
import { oneOf, word } from "../arguments.ts";
import { readWhole } from "../bulk/input.ts";
import { UsageError } from "../exit.ts";
import { secretFrom, withSecretFlag } from "./secret-flags.ts";

export interface EndpointAuthFlags {
  /** False is from --no-tls and --no-oauth2. */
  tls?: boolean;
  oauth2?: boolean;
  tlsCa?: string;
  tlsCert?: string;
  tlsKey?: string;
  tlsCertificateKey?: string;
  oauth2TokenUrl?: string;
  oauth2ClientId?: string;
  oauth2ClientSecret?: string;
  oauth2ClientSecretFile?: string;
  oauth2Scope?: string;
  oauth2Audience?: string;
  oauth2AuthMethod?: "basic" | "body";
}

export function withEndpointAuthFlags(command: Command): Command {
  command
    .option("--tls-ca <file>", "the private CA that the endpoint's certificate is from, in PEM", word)
    .option("--tls-cert <file>", "a client certificate for mTLS, in PEM", word)
    .option("--tls-key <file>", "its private key, in PEM", word)
    .option("--tls-certificate-key <key>", "one of the platform's client certificates instead", word)
    .option("--oauth2-token-url <url>", "where to get a token, by client credentials", word)
    .option("--oauth2-client-id <id>", "the client's id", word);
  return withSecretFlag(command, "oauth2-client-secret", "text", "the client's secret")
    .option("--oauth2-scope <scope>")
    .option("--oauth2-audience <audience>")
    .option("--oauth2-auth-method <method>", "basic (the default) or body", oneOf(["basic", "body"]));
}

/** Undefined leaves what is stored, and null removes it. */
function group<Members extends object>(
  name: string,
  kept: boolean | undefined,
  members: Members,
): Members | null | undefined {
  const isGiven = Object.values(members).some((value) => value !== undefined);
  if (kept === false && isGiven) throw new UsageError(`--no-${name} cannot be used with a --${name}-… flag.`);
  if (kept === false) return null;
  return isGiven ? members : undefined;
}

export async function endpointAuthOf(
  flags: EndpointAuthFlags,
): Promise<Pick<Input<"createSubscription">, "tls" | "oauth2">> {
  return {
    tls: group("tls", flags.tls, {
      ca: flags.tlsCa && (await readWhole(flags.tlsCa)),
      cert: flags.tlsCert && (await readWhole(flags.tlsCert)),
      key: flags.tlsKey && (await readWhole(flags.tlsKey)),
      certificate_key: flags.tlsCertificateKey,
    }),
    oauth2: group("oauth2", flags.oauth2, {
      token_url: flags.oauth2TokenUrl,
      client_id: flags.oauth2ClientId,
      client_secret: await secretFrom(flags.oauth2ClientSecret, flags.oauth2ClientSecretFile),
      scope: flags.oauth2Scope,
      audience: flags.oauth2Audience,
      auth_method: flags.oauth2AuthMethod,
    }),
  };
}
