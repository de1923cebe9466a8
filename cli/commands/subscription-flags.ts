import { type Command, InvalidArgumentError } from "commander";
import { type Input, RawJson } from "../../client/index.ts";
import { seconds, wholeNumber, words } from "../arguments.ts";

type Settings = Omit<Input<"createSubscription">, "url">;

export interface SettingFlags {
  eventTypes?: string[];
  /** False is from the flag's --no- form. */
  filter?: RawJson | false;
  retryPolicy?: Settings["retry_policy"];
  timeout?: number;
  header?: Record<string, string> | false;
  rateLimit?: number | false;
  maxConcurrency?: number | false;
  catchUp?: boolean;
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

function header(text: string, earlier: Record<string, string> | false | undefined): Record<string, string> {
  const [, name, value = ""] = /^\s*([^:\s]+)\s*:(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("It must be like 'X-Api-Key: value'.");
  if (earlier && Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is given twice.`);
  return { ...earlier, [name]: value.trim() };
}

export function withSettingFlags(command: Command): Command {
  return command
    .option("--event-types <types>", "such as payment.*,refund.created", words)
    .option("--filter <json>", "paths in event_data, each with its allowed values", filter)
    .option("--retry-policy <policy>", "standard, fast, extended, or gaps such as 5s,1m,1h", retryPolicy)
    .option("--timeout <duration>", "for each attempt, from 1s to 25s", seconds)
    .option("-H, --header <header>", "'Name: value'; repeat it for more", header)
    .option("--rate-limit <n>", "attempts per second", wholeNumber(1, 1000))
    .option("--max-concurrency <n>", "requests in flight at once", wholeNumber(1, 100))
    .option("--catch-up", "when an outage ends, try every waiting retry at once (the default)")
    .option("--no-catch-up", "leave retries to their schedule")
    .option("--description <text>")
    .option("--no-verify", "make a new URL ACTIVE at once, with no ping");
}

export function settingsOf(flags: SettingFlags): Settings {
  const orCleared = <Value>(value: Value | false): Value | null => (value === false ? null : value);
  return {
    event_types: flags.eventTypes,
    // As typed, so that the API sees a number too large to compare.
    filter: orCleared(flags.filter) as unknown as Settings["filter"],
    retry_policy: flags.retryPolicy,
    timeout_seconds: flags.timeout,
    headers: orCleared(flags.header),
    rate_limit: orCleared(flags.rateLimit),
    max_concurrency: orCleared(flags.maxConcurrency),
    catch_up: flags.catchUp,
    description: flags.description,
    verify: flags.verify,
  };
}
