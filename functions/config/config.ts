import * as z from "zod";
import { MAX_GAPS, MAX_SCHEDULE_SECONDS, NAMED_POLICIES } from "../model/retry-policy.ts";
import { DAY_MS } from "../model/time.ts";
import { DEFAULT_RETENTION_DAYS, MAX_RETENTION_DAYS } from "./checks.ts";

type PolicyName = keyof typeof NAMED_POLICIES;
const POLICY_NAMES = Object.keys(NAMED_POLICIES) as [PolicyName, ...PolicyName[]];

export const retryPolicySchema = z
  .union(
    [z.string().trim().toLowerCase().pipe(z.enum(POLICY_NAMES)), z.array(z.int().min(0))],
    `must be ${POLICY_NAMES.join(", ")} or a list of gaps in whole seconds`,
  )
  .superRefine((policy, context) => {
    if (!Array.isArray(policy)) return;
    if (policy.length > MAX_GAPS) context.addIssue(`must have at most ${MAX_GAPS} gaps`);
    const seconds = policy.reduce((sum, gap) => sum + gap, 0);
    if (seconds > MAX_SCHEDULE_SECONDS) context.addIssue("must add up to 7 days at most");
  });

/** What a platform chooses. The construct checks it at synth time and passes it as REKNOCK_SETTINGS, in JSON. */
export const settingsSchema = z.strictObject({
  defaultRetryPolicy: retryPolicySchema.default("standard"),
  retentionDays: z.int().min(1).max(MAX_RETENTION_DAYS).default(DEFAULT_RETENTION_DAYS),
  /** Payloads may go before the history does. */
  payloadRetentionDays: z.int().min(1).max(MAX_RETENTION_DAYS).optional(),
  /** An HTTP proxy for requests to endpoints. `loginSecret` names a secret that holds `user:password`. */
  egressProxy: z.strictObject({ url: z.string(), loginSecret: z.string().optional() }).optional(),
  /** Turns on `sqs` and `eventbridge`. Tenants' roles trust the one named here, which can do nothing but assume them. */
  awsDestinations: z.strictObject({ senderRoleArn: z.string() }).optional(),
  eventIdHeader: z.string().optional(),
  /** False only in a local run: allows `http` and private addresses. */
  publicOnly: z.boolean().default(true),
  /** Private CIDR ranges, each with the tenants that may deliver into it. */
  privateRanges: z.array(z.strictObject({ cidr: z.string(), tenants: z.array(z.string()) })).default([]),
  paused: z.boolean().default(false),
  maxPingGapSeconds: z.number().positive().default(3600),
  /** The base of portal links. Without it, the address that the request came to. */
  publicUrl: z.string().optional(),
  portal: z
    .strictObject({
      name: z.string().optional(),
      /** A `data:` URL, since the portal makes no third-party requests. */
      logo: z.string().optional(),
      /** A file that holds `logo`, for one too large for the environment. */
      logoFile: z.string().optional(),
      color: z.string().optional(),
      embedOrigins: z.array(z.string()).default([]),
    })
    .prefault({}),
});

export type SettingsInput = z.input<typeof settingsSchema>;

const environmentSchema = z.object({
  REKNOCK_INSTANCE: z.string(),
  REKNOCK_TABLE: z.string(),
  REKNOCK_TIMERS_QUEUE_URL: z.string(),
  REKNOCK_TIMERS_QUEUE_ARN: z.string(),
  REKNOCK_BULK_QUEUE_URL: z.string(),
  REKNOCK_BULK_QUEUE_ARN: z.string(),
  REKNOCK_INGEST_DEAD_LETTER_QUEUE_URL: z.string(),
  REKNOCK_FIFO_DEAD_LETTER_QUEUE_URL: z.string().optional(),
  REKNOCK_SCHEDULE_GROUP: z.string(),
  REKNOCK_SCHEDULER_ROLE_ARN: z.string(),
  REKNOCK_ADMIN_TOKEN_SECRET: z.string(),
  REKNOCK_ENCRYPTION_KEY_SECRET: z.string(),
  REKNOCK_SETTINGS: z.string(),
});

/** The variables that every function is given, by the construct or by a local run. */
export type Environment = z.infer<typeof environmentSchema>;

export type Config = z.output<typeof settingsSchema> & { env: Environment };

export function readConfig(variables: Record<string, string | undefined>): Config {
  const env = environmentSchema.parse(variables);
  return { ...settingsSchema.parse(JSON.parse(env.REKNOCK_SETTINGS)), env };
}

export function retentionMs({ retentionDays }: Config): number {
  return retentionDays * DAY_MS;
}

export function payloadRetentionMs({ retentionDays, payloadRetentionDays = retentionDays }: Config): number {
  return payloadRetentionDays * DAY_MS;
}
