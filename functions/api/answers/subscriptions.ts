import * as z from "zod";
import { SUBSCRIPTION_TYPES } from "../../model/destination.ts";
import { FLOW_REASONS, FLOWS } from "../../model/flow.ts";
import { ERROR_CODES } from "../../model/outcome.ts";
import { SECRET_KINDS, SIGNINGS } from "../../model/signature.ts";
import { SUBSCRIPTION_STATUSES } from "../../model/subscription.ts";

import { warnings } from "./catalogue.ts";

import { DESTINATION_ANSWERS } from "./destinations.ts";

import { nextCursor, pause, time } from "./fields.ts";

const tls = z.object({
  has_ca: z.boolean(),
  ca: z.string().nullable().optional().describe("PEM. Left out of lists."),
  cert: z.string().nullable().optional().describe("PEM. Left out of lists, and null with a certificate_key."),
  certificate_key: z.string().nullable(),
  subject: z.string().nullable().describe("Of the client certificate."),
  expires_at: time.nullable().describe("Of the client certificate."),
});

const oauth2 = z.object({
  token_url: z.string().describe("Masked for a read-only token."),
  client_id: z.string(),
  scope: z.string().nullable(),
  audience: z.string().nullable(),
  auth_method: z.enum(["basic", "body"]),
});

const secret = z.string().describe("What the receiver verifies with. For Ed25519, the public key.");

const subscription = z.object({
  subscription_key: z.string(),
  tenant_key: z.string(),
  external_id: z.string().nullable(),
  version: z.string().describe("The ETag, without its quotes. It changes only when the settings do."),
  type: z.enum(SUBSCRIPTION_TYPES),
  url: z.string().describe("Without its password. Masked for a read-only token. Empty unless type is http."),
  target_arn: z.string().nullable(),
  role_arn: z.string().nullable(),
  aws_external_id: z.string().nullable().describe("What the role's trust policy must require."),
  idle_timeout_seconds: z.int().nullable(),
  description: z.string(),
  event_types: z.array(z.string()),
  filter: z
    .record(
      z.string(),
      z.array(z.union([z.string(), z.number(), z.boolean(), z.null(), z.record(z.string(), z.unknown())])),
    )
    .nullable(),
  retry_policy: z.union([z.enum(["standard", "fast", "extended"]), z.array(z.int())]),
  retry_gaps_seconds: z.array(z.int()),
  timeout_seconds: z.int(),
  headers: z.record(z.string(), z.string()).describe("Values are masked."),
  rate_limit: z.int().nullable(),
  max_concurrency: z.int().nullable(),
  catch_up: z.boolean(),
  ordered: z.boolean(),
  accepts_examples: z.boolean(),
  format: z.string(),
  signing: z.enum(SIGNINGS),
  secret_kind: z.enum(SECRET_KINDS),
  public_key: z.string().nullable().describe("whpk_…, with Ed25519."),
  tls: tls.nullable(),
  oauth2: oauth2.nullable(),
  status: z.enum(SUBSCRIPTION_STATUSES),
  status_changed_at: time,
  ...pause,
  flow: z.enum(FLOWS),
  flow_reason: z.enum(FLOW_REASONS).nullable(),
  waiting_since: time.nullable().describe("When the oldest webhook that is waiting its turn was created."),
  failing_since: time.nullable(),
  last_error: z.string().nullable().describe("Of an attempt or a ping. Null once the endpoint works again."),
  last_error_code: z.enum(ERROR_CODES).nullable(),
  next_check_at: time.nullable().describe("The next automatic ping or probe."),
  created_at: time,
});

const clientCertificate = z.object({
  certificate_key: z.string(),
  subject: z.string(),
  issuer: z.string(),
  fingerprint: z.string().describe("SHA-256."),
  expires_at: time,
  updated_at: time,
  cert: z.string().optional().describe("PEM, with its chain. Left out of lists."),
});

export const SUBSCRIPTION_ANSWERS = {
  ...DESTINATION_ANSWERS,
  Subscription: subscription.extend({ warnings }),
  NewSubscription: subscription.extend({
    warnings,
    secret: secret.describe(
      "What the receiver verifies with: for Ed25519, the public key. Empty in a dry run.",
    ),
    result: z
      .enum(["created", "updated", "unchanged"])
      .optional()
      .describe("With an external_id, or in a dry run, where it is what would happen."),
    changed: z.array(z.string()).optional().describe("With `result`: the settings that differed."),
  }),
  SubscriptionList: z.object({
    data: z.array(
      subscription.extend({
        waiting: z.int().optional().describe("With failing=true: its open webhooks, counted up to 1,000."),
      }),
    ),
    pagination: nextCursor.optional().describe("Only when listing every tenant's."),
  }),
  Secret: z.object({ secret }),
  Secrets: z.object({
    secret,
    old_secrets: z.array(z.string()).describe("Those that still sign, during an overlap."),
    private_key: z.string().optional().describe("whsk_…, with Ed25519 and for the admin alone."),
  }),
  ClientCertificate: clientCertificate,
  ClientCertificateList: z.object({ data: z.array(clientCertificate) }),
};
