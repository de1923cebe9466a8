import type { ICertificate } from "aws-cdk-lib/aws-certificatemanager";
import type { WarmThroughput } from "aws-cdk-lib/aws-dynamodb";
import type { ISecurityGroup, IVpc, SubnetSelection } from "aws-cdk-lib/aws-ec2";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { RetentionDays } from "aws-cdk-lib/aws-logs";
import type { IHostedZone } from "aws-cdk-lib/aws-route53";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import type { ITopic } from "aws-cdk-lib/aws-sns";

/** A published schedule, or your own gaps in seconds: up to 20, and 7 days in all. */
export type RetryPolicy = "standard" | "fast" | "extended" | number[];

export interface PrivateRange {
  /** Such as `10.20.0.0/16`. */
  readonly cidr: string;
  /** The tenants that may deliver into it. */
  readonly tenants: string[];
}

export interface EgressProxy {
  /** Such as `http://proxy.example.com:3128`, with no login in it. */
  readonly url: string;
  /** Holds `user:password` as plain text, not percent-encoded. The functions read it when they run. */
  readonly login?: ISecret;
}

export interface PortalBranding {
  readonly name?: string;
  /** A `data:image/…` URL. Up to 200,000 characters: an image of about 150 KB. */
  readonly logo?: string;
  /** Such as `#0b5fff`. */
  readonly color?: string;
  /** The origins that may show the portal in a frame, such as `https://app.example.com`. */
  readonly embedOrigins?: string[];
}

export interface CustomDomain {
  readonly name: string;
  /** In the stack's own region. */
  readonly certificate: ICertificate;
  /** Gets an alias record. Without it, point your DNS at the stack's DomainTarget output. */
  readonly hostedZone?: IHostedZone;
}

/** Invocations at once. Nothing is reserved: the queues are capped, and the API has the rest. */
export interface Concurrency {
  /** How much of the account's Lambda quota to plan for. A new account may have only 10. @default 1000 */
  readonly total?: number;
  /** Retries and queued first attempts. @default 30% of total */
  readonly timers?: number;
  /** Background jobs. @default 20% of total */
  readonly bulk?: number;
  /** With `fifoIngest`, each of the two queues has half. @default 20% of total */
  readonly ingest?: number;
}

export interface ApiThrottle {
  /** @default 2000 */
  readonly requestsPerSecond?: number;
  /** @default 1000 */
  readonly burst?: number;
}

/** They come as a pair: the table's signing secrets open only with the key that sealed them. */
export interface AdoptedData {
  readonly tableName: string;
  /** The whole ARN, with its six-character suffix. */
  readonly encryptionKeySecretArn: string;
  /** For `archive`: the table's stream, of new and old images. */
  readonly tableStreamArn?: string;
}

export interface ArchiveOptions {
  /** @default a new one: private, TLS-only, and retained when the stack is deleted */
  readonly bucket?: IBucket;
  /** The folder in the bucket. @default "webhooks/" */
  readonly prefix?: string;
  /** Archives each delivered body too. Erasure and `payloadRetentionDays` do not reach it there. @default false */
  readonly payloads?: boolean;
}

export interface ReknockProps {
  /** For subscriptions that name none. @default "standard" */
  readonly defaultRetryPolicy?: RetryPolicy;
  /** How long history is kept. An open webhook never expires. @default 30 */
  readonly retentionDays?: number;
  /** How long payloads are kept, if less. An open webhook keeps its own. @default retentionDays */
  readonly payloadRetentionDays?: number;
  /** Writes every finished webhook to S3, where it outlasts `retentionDays`. @default false */
  readonly archive?: boolean | ArchiveOptions;
  /** Adds a FIFO ingest queue beside the standard one. A message's group is its ordering key. @default false */
  readonly fifoIngest?: boolean;
  /** Lets tenants subscribe SQS queues and EventBridge buses in their own accounts. @default false */
  readonly awsDestinations?: boolean;
  /** One more header that carries the event id, such as `X-Event-Id`. */
  readonly eventIdHeader?: string;
  /** Stops all delivery. Events are still accepted and stored. @default false */
  readonly paused?: boolean;
  readonly portal?: PortalBranding;

  readonly domain?: CustomDomain;
  readonly apiThrottle?: ApiThrottle;
  /** Has API Gateway log one line for each request. @default false */
  readonly accessLogs?: boolean;

  /** Webhooks leave through this VPC, and so from the addresses of its NAT gateways. */
  readonly vpc?: IVpc;
  /** @default the private subnets with egress */
  readonly vpcSubnets?: SubnetSelection;
  /** @default one new group that allows all outbound traffic */
  readonly securityGroups?: ISecurityGroup[];
  /** Exceptions to the rule that an endpoint's address is public. Needs `vpc`. */
  readonly privateRanges?: PrivateRange[];
  /** Requests to endpoints go through this proxy. Calls to AWS do not. */
  readonly egressProxy?: EgressProxy;

  /** Encrypts the table, the secrets, the ingest queues and a new archive bucket. @default keys that AWS manages */
  readonly kmsKey?: IKey;
  /** Uses an existing table and encryption key, as after a restore. */
  readonly adopt?: AdoptedData;
  /** Readies the table and its indexes for a rate above a new table's 4,000 writes a second. Billed once. */
  readonly warmThroughput?: WarmThroughput;
  /** For a trial: no backups and no deletion protection, and all data goes with the stack. @default false */
  readonly disposable?: boolean;

  readonly concurrency?: Concurrency;
  /** Of each function. @default 512 */
  readonly memoryMiB?: number;
  /** @default RetentionDays.ONE_MONTH */
  readonly logRetention?: RetentionDays;

  /** Hears of every alarm, unless `endpointAlarmTopic` takes its share. */
  readonly alarmTopic?: ITopic;
  /** The same by e-mail. AWS first asks the address to confirm. */
  readonly alarmEmail?: string;
  /** Takes the alarms that mean "a customer's endpoint is down", so that they need not wake anyone. */
  readonly endpointAlarmTopic?: ITopic;
  /** Where your team reads the runbook. Each alarm adds its section's anchor. @default the packaged file */
  readonly runbookUrl?: string;
}
