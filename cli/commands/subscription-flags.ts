import { type Command, InvalidArgumentError } from "commander";
import { type Input, RawJson } from "../../client/index.ts";
import { oneOf, seconds, wholeNumber, word, words } from "../arguments.ts";
import { readWhole } from "../bulk/input.ts";
import { UsageError } from "../exit.ts";
import { type EndpointAuthFlags, endpointAuthOf, withEndpointAuthFlags } from "./endpoint-auth-flags.ts";
import { type SecretFlags, signingSecretOf, withSigningSecretFlags } from "./secret-flags.ts";

export const SIGNING = ["--signing <method>", "hmac or ed25519", oneOf(["hmac", "ed25519"])] as const;

type Settings = Omit<Input<"createSubscription">, "url">;

export interface SettingFlags extends SecretFlags, EndpointAuthFlags {
  format?: string;
  signing?: Settings["signing"];
  externalId?: string | false;
  eventTypes?: string[];
  /** False is from the flag's --no- form. */
  filter?: RawJson | false;
  retryPolicy?: Settings["retry_policy"];
  timeout?: number;
  header?: string[] | false;
  rateLimit?: number | false;
  maxConcurrency?: number | false;
  catchUp?: boolean;
  ordered?: boolean;
  acceptsExamples?: boolean;
  targetArn?: string;
  roleArn?: string;
  idleTimeout?: number | false;
  description?: string;
  verify: boolean;
}

function retryPolicy(text: string): Settings["retry_policy"] {
  if (!/^\s*[[\d]/.test(text)) return text;
  const gaps = text.replace(/^\s*\[|\]\s*$/g, "").trim();
  return gaps === "" ? [] : gaps.split(",").map(seconds);
}

function filter(text: string): RawJson {
  try {
    return new RawJson(text);
  } catch {
    throw new InvalidArgumentError(`It must be JSON, such as '{"amount.currency":["BRL"]}'.`);
  }
}

async function headersOf(given: string[]): Promise<Record<string, string>> {
  const headers = new Map<string, string>();
  for (const text of given) {
    const lines = text.startsWith("@") ? (await readWhole(text.slice(1))).trim().split(/\s*\n/) : [text];
    for (const line of lines) {
      const [, name, value = ""] = /^\s*([^:\s]+)\s*:(.*)$/s.exec(line) ?? [];
      if (!name) throw new UsageError("A header must be like 'X-Api-Key: value'.");
      if (headers.has(name)) throw new UsageError(`The header ${name} is given twice.`);
      headers.set(name, value.trim());
    }
  }
  return Object.fromEntries(headers);
}

export function withSettingFlags(command: Command): Command {
  command
    .option("--event-types <types>", "such as payment.*,refund.created", words)
    .option("--filter <json>", "paths in event_data, each with its allowed values", filter)
    .option("--retry-policy <policy>", "standard, fast, extended, or gaps such as 5s,1m,1h", retryPolicy)
    .option("--timeout <duration>", "for each attempt, from 1s to 25s", seconds)
    .option(
      "-H, --header <header>",
      "'Name: value', or @file with one on each line; repeat it for more",
      (text: string, earlier: string[] | false | undefined) => [...(earlier || []), text],
    )
    .option("--rate-limit <n>", "attempts per second", wholeNumber(1, 1000))
    .option("--max-concurrency <n>", "requests in flight at once", wholeNumber(1, 100))
    .option("--catch-up", "when an outage ends, try every waiting retry at once (the default)")
    .option("--no-catch-up", "leave retries to their schedule")
    .option("--ordered", "send the events of one ordering key one at a time, in order")
    .option("--no-ordered", "send them as they come (the default)")
    .option("--accepts-examples", "let it be sent the catalogue's examples, which it could book as real")
    .option("--no-accepts-examples", "refuse them (the default)")
    .option("--target-arn <arn>", "for sqs and eventbridge: the queue or the event bus", word)
    .option("--role-arn <arn>", "for sqs and eventbridge: the role that sends to it", word)
    .option("--idle-timeout <duration>", "for poll: delete it once nobody has polled for this long", seconds)
    .option("--description <text>")
    .option("--no-verify", "make a new URL ACTIVE at once, with no ping")
    .option("--format <format_key>", "how its webhooks look on the wire", word)
    .option("--external-id <id>", "the platform's own name for it", word)
    .option(...SIGNING);
  return withEndpointAuthFlags(withSigningSecretFlags(command));
}

export async function settingsOf(flags: SettingFlags): Promise<Settings> {
  const orCleared = <Value>(value: Value | false): Value | null => (value === false ? null : value);
  return {
    event_types: flags.eventTypes,
    // As typed, so that the API sees a number too large to compare.
    filter: orCleared(flags.filter) as unknown as Settings["filter"],
    retry_policy: flags.retryPolicy,
    timeout_seconds: flags.timeout,
    headers: orCleared(flags.header && (await headersOf(flags.header))),
    rate_limit: orCleared(flags.rateLimit),
    max_concurrency: orCleared(flags.maxConcurrency),
    catch_up: flags.catchUp,
    ordered: flags.ordered,
    accepts_examples: flags.acceptsExamples,
    target_arn: flags.targetArn,
    role_arn: flags.roleArn,
    idle_timeout_seconds: orCleared(flags.idleTimeout),
    description: flags.description,
    verify: flags.verify,
    format: flags.format,
    external_id: orCleared(flags.externalId),
    signing: flags.signing,
    ...(await signingSecretOf(flags)),
    ...(await endpointAuthOf(flags)),
  };
}
