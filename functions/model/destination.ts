export const AWS_TYPES = ["sqs", "eventbridge"] as const;
export const SUBSCRIPTION_TYPES = ["http", "poll", ...AWS_TYPES] as const;

export type AwsType = (typeof AWS_TYPES)[number];
export type SubscriptionType = (typeof SUBSCRIPTION_TYPES)[number];

/** Where a subscription's webhooks go. */
export interface Addressed {
  /** Absent for `http`. It never changes. */
  type?: Exclude<SubscriptionType, "http">;
  /** Without its password. Empty unless its type is `http`. */
  url: string;
  /** A queue or an event bus, and the tenant's role that sends to it. */
  targetArn?: string;
  roleArn?: string;
}

export function typeOf({ type }: Pick<Addressed, "type">): SubscriptionType {
  return type ?? "http";
}

export function isAwsType(type: string | undefined): type is AwsType {
  return AWS_TYPES.includes(type as AwsType);
}

/** Its URL or its target's ARN. Empty for `poll`. */
export function addressOf({ url, targetArn }: Addressed): string {
  return targetArn ?? url;
}

export function isArn(address: string): boolean {
  return address.startsWith("arn:");
}

/** An address as logs and notices may show it: a URL's path or query is often a credential. */
export function loggableUrl(address: string): string {
  return address === "" || isArn(address) ? address : new URL(address).origin;
}
