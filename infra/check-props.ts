import { Token } from "aws-cdk-lib";
import type { WarmThroughput } from "aws-cdk-lib/aws-dynamodb";
import type { ISecurityGroup, IVpc, SubnetSelection } from "aws-cdk-lib/aws-ec2";
import type { IKey } from "aws-cdk-lib/aws-kms";
import { RetentionDays } from "aws-cdk-lib/aws-logs";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import ipaddr from "ipaddr.js";
import * as z from "zod";
import { refuseHeaderName } from "../functions/api/schemas/destination.ts";
import { DEFAULT_ARCHIVE_PREFIX } from "../functions/archive/settings.ts";
import { refusePayloadRetention, refuseProxyUrl } from "../functions/config/checks.ts";
import {
  concurrencyCaps,
  DEFAULT_TOTAL_CONCURRENCY,
  MAX_QUEUE_CONCURRENCY,
} from "../functions/config/concurrency.ts";
import { type SettingsInput, settingsSchema } from "../functions/config/config.ts";
import { anyTenantKey } from "../functions/requests/fields.ts";
import type { CustomDomain, ReknockProps } from "./props.ts";

/** One for the sweeper and two for the API. */
const MIN_UNCAPPED = 3;
const SECRET_ARN = /^arn:[\w-]+:secretsmanager:[\w-]+:\d{12}:secret:.+-[A-Za-z0-9]{6}$/;
/** A function's own loopback serves Lambda's runtime API. */
const NEVER_ALLOWED = ["127.0.0.0/8", "0.0.0.0/8", "169.254.0.0/16", "::/127", "fe80::/10"].map((cidr) =>
  ipaddr.parseCIDR(cidr),
);

/** Text that `refuse` has nothing against. What CloudFormation fills in later cannot be checked now. */
function text(refuse: (value: string) => string | false | undefined): z.ZodString {
  return z
    .string()
    .trim()
    .superRefine((value, context) => {
      const message = !Token.isUnresolved(value) && refuse(value);
      if (message) context.addIssue(message);
    });
}

function matching(pattern: RegExp, message: string): z.ZodString {
  return text((value) => !pattern.test(value) && message);
}

function object<T>(what: string): z.ZodType<T> {
  return z.custom<T>((value) => typeof value === "object" && value !== null, `must be ${what}`);
}

function refuseCidr(cidr: string): string | undefined {
  if (!ipaddr.IPv4.isValidCIDRFourPartDecimal(cidr) && !ipaddr.IPv6.isValidCIDR(cidr)) {
    return "must be a CIDR range, such as 10.20.0.0/16";
  }
  const [address, bits] = ipaddr.parseCIDR(cidr);
  const overlaps = NEVER_ALLOWED.some(
    ([other, otherBits]) =>
      other.kind() === address.kind() && address.match(other, Math.min(bits, otherBits)),
  );
  return overlaps ? "must not include loopback or link-local addresses" : undefined;
}

/** It is written into the portal's page, which each visit loads. */
const MAX_LOGO_LENGTH = 200_000;

const portal = z.strictObject({
  name: z.string().trim().min(1).max(100).optional(),
  logo: matching(
    /^data:image\/[\w.+-]+[;,]/i,
    "must be a data:image/… URL, since the portal makes no third-party requests",
  )
    .max(MAX_LOGO_LENGTH, "must be at most 200,000 characters, which is an image of about 150 KB")
    .optional(),
  color: matching(/^#([0-9a-f]{3}){1,2}$/i, "must be a hex colour, such as #0b5fff").optional(),
  embedOrigins: z
    .array(
      matching(
        /^(https:\/\/(\*\.)?[a-z0-9.-]+|http:\/\/(localhost|127\.0\.0\.1))(:\d+)?\/?$/i,
        "must be an https origin with no path, such as https://app.example.com",
      ).overwrite((origin) =>
        Token.isUnresolved(origin) ? origin : origin.toLowerCase().replace(/\/$/, ""),
      ),
    )
    .optional(),
});

const LOGIN_IN_URL = /^[^/]*\/\/.*@/s;

const egressProxy = z.strictObject({
  url: text(refuseProxyUrl).refine(
    // Also where CloudFormation fills in the password, since it would end up in the functions' environment.
    (url) => !LOGIN_IN_URL.test(url),
    "must hold no login; put user:password in a secret, and pass that as login",
  ),
  login: z
    .custom<ISecret>(
      (value) => typeof (value as ISecret | null)?.grantRead === "function",
      "must be a Secrets Manager secret",
    )
    .optional(),
});

const archiveOptions = z.strictObject({
  bucket: z
    .custom<IBucket>(
      (value) => typeof (value as IBucket | null)?.arnForObjects === "function",
      "must be an S3 bucket",
    )
    .optional(),
  // It goes into an IAM policy, where * and ? would be patterns.
  prefix: matching(
    /^\/?([\w=-][\w.=-]*(\/|$))*$/,
    "must be a folder of letters, digits and . _ - =, such as audit/webhooks/",
  )
    .max(200)
    .overwrite((prefix) => prefix.replace(/^\//, "").replace(/[^/]$/, "$&/"))
    .default(DEFAULT_ARCHIVE_PREFIX),
  payloads: z.boolean().default(false),
});

const archive = z.preprocess(
  (given) => (given === true ? {} : given === false ? undefined : given),
  archiveOptions.optional(),
);

/** The range that Lambda accepts for an event source. */
const cap = z.int().min(2).max(MAX_QUEUE_CONCURRENCY).optional();

const concurrency = z
  .strictObject({
    total: z.int().min(10).default(DEFAULT_TOTAL_CONCURRENCY),
    timers: cap,
    bulk: cap,
    ingest: cap,
  })
  .transform(({ total, timers, bulk, ingest }, context) => {
    const usual = concurrencyCaps(total);
    const caps = { timers: timers ?? usual.timers, bulk: bulk ?? usual.bulk, ingest: ingest ?? usual.ingest };
    const capped = caps.timers + caps.bulk + caps.ingest;
    if (capped > total - MIN_UNCAPPED) {
      context.addIssue(
        `the queues take ${capped} of a total of ${total}, which starves the API; raise total to ${capped + MIN_UNCAPPED} or more`,
      );
    }
    return caps;
  });

const shape = {
  ...settingsSchema.pick({
    defaultRetryPolicy: true,
    retentionDays: true,
    payloadRetentionDays: true,
    paused: true,
  }).shape,
  archive,
  fifoIngest: z.boolean().default(false),
  awsDestinations: z.boolean().default(false),
  eventIdHeader: text(refuseHeaderName).optional(),
  portal: portal.optional(),
  domain: z
    .strictObject({
      name: matching(
        /^([a-z0-9-]+\.)+[a-z0-9-]+$/i,
        "must be a host name, such as webhooks.example.com",
      ).overwrite((name) => (Token.isUnresolved(name) ? name : name.toLowerCase())),
      certificate: object<CustomDomain["certificate"]>("a certificate"),
      hostedZone: object<CustomDomain["hostedZone"]>("a hosted zone").optional(),
    })
    .optional(),
  // The lowest default quota of any region is 2,500 a second, with a burst of 1,250.
  apiThrottle: z
    .strictObject({
      requestsPerSecond: z.number().positive().default(2000),
      burst: z.int().min(1).default(1000),
    })
    .prefault({}),
  accessLogs: z.boolean().default(false),
  vpc: object<IVpc>("a VPC").optional(),
  vpcSubnets: object<SubnetSelection>("a subnet selection").optional(),
  securityGroups: z.array(object<ISecurityGroup>("a security group")).min(1).optional(),
  privateRanges: z
    .array(
      z.strictObject({ cidr: text(refuseCidr), tenants: z.array(anyTenantKey).min(1, "must name a tenant") }),
    )
    .optional(),
  egressProxy: egressProxy.optional(),
  kmsKey: object<IKey>("a KMS key").optional(),
  adopt: z
    .strictObject({
      tableName: matching(/^[\w.-]{3,255}$/, "must be a table's name"),
      encryptionKeySecretArn: matching(
        SECRET_ARN,
        "must be a secret's whole ARN, with its six-character suffix",
      ),
      tableStreamArn: matching(
        /^arn:[\w-]+:dynamodb:.+:table\/.+\/stream\/.+$/,
        "must be a stream's ARN",
      ).optional(),
    })
    .optional(),
  warmThroughput: z
    .strictObject({
      readUnitsPerSecond: z.int().min(12_000).optional(),
      writeUnitsPerSecond: z.int().min(4000).optional(),
    })
    .optional() satisfies z.ZodType<WarmThroughput | undefined>,
  disposable: z.boolean().default(false),
  concurrency: concurrency.prefault({}),
  memoryMiB: z.int().min(256).max(10_240).default(512),
  logRetention: z.enum(RetentionDays).default(RetentionDays.ONE_MONTH),
  alarmTopic: object<ITopic>("an SNS topic").optional(),
  alarmEmail: matching(/^[^\s@,;<>]+@[^\s@,;<>]+\.[^\s@,;<>]+$/, "must be one e-mail address").optional(),
  endpointAlarmTopic: object<ITopic>("an SNS topic").optional(),
  runbookUrl: matching(/^https?:\/\/[^\s#]{1,400}$/i, "must be an http(s) URL with no #anchor").optional(),
} satisfies Record<keyof ReknockProps, z.ZodType>;

const propsSchema = z.strictObject(shape).superRefine((props, context) => {
  const refuse = (name: keyof ReknockProps, message: string): void =>
    context.addIssue({ code: "custom", path: [name], message });
  if (!props.vpc) {
    if (props.vpcSubnets) refuse("vpcSubnets", "needs vpc");
    if (props.securityGroups) refuse("securityGroups", "needs vpc");
    if (props.privateRanges?.length) refuse("privateRanges", "needs vpc, or nothing can reach them");
  }
  const tooLong = refusePayloadRetention(props.payloadRetentionDays, props.retentionDays);
  if (tooLong) refuse("payloadRetentionDays", tooLong);
  if (props.archive && props.adopt && !props.adopt.tableStreamArn)
    refuse("archive", "needs adopt.tableStreamArn: turn on the table's stream, with new and old images");
  if (props.adopt && props.warmThroughput) refuse("warmThroughput", "cannot be set on an adopted table");
});

/** The props, with their defaults filled in. */
export type CheckedProps = z.output<typeof propsSchema>;

/** Throws one error that names every bad prop. */
export function checkProps(path: string, props: ReknockProps): CheckedProps {
  const { data, error } = propsSchema.safeParse(props);
  if (data) return data;
  const lines = error.issues.map((issue) => `  ${z.core.toDotPath(issue.path) || "props"}: ${issue.message}`);
  throw new Error(`Reknock at ${path} has invalid props:\n${lines.join("\n")}`);
}

/** For each ingest queue. Lambda takes no cap below 2. */
export function ingestCapOf({ concurrency, fifoIngest }: CheckedProps): number {
  return fifoIngest ? Math.max(2, Math.floor(concurrency.ingest / 2)) : concurrency.ingest;
}

/** `publicOnly` is left out on purpose: it defaults to true, and no prop can turn it off. */
export function settingsOf(props: CheckedProps, senderRoleArn?: string): SettingsInput {
  const { defaultRetryPolicy, retentionDays, payloadRetentionDays, eventIdHeader, privateRanges } = props;
  const { paused, portal, domain, egressProxy } = props;
  return {
    defaultRetryPolicy,
    retentionDays,
    payloadRetentionDays,
    eventIdHeader,
    privateRanges,
    paused,
    portal,
    awsDestinations: senderRoleArn ? { senderRoleArn } : undefined,
    publicUrl: domain && `https://${domain.name}`,
    egressProxy: egressProxy && {
      url: egressProxy.url,
      // Secrets Manager misreads a partial ARN whose name ends like a suffix, as "proxy-secret" does.
      loginSecret: egressProxy.login?.secretFullArn ?? egressProxy.login?.secretName,
    },
  };
}
