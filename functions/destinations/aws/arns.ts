import type { AwsType } from "../../model/destination.ts";

// A region goes into a host name, and a target's ARN into an IAM policy. So these patterns let through no name
// that another AWS service lends to its customers, such as s3-us-west-2, and none of a policy's wildcards.

const PARTITIONS = new Map([
  ["aws", { regions: /^(us|eu|ap|sa|ca|me|af|il|mx)-[a-z]{4,9}-\d{1,2}$/, domain: "amazonaws.com" }],
  ["aws-cn", { regions: /^cn-[a-z]{4,9}-\d{1,2}$/, domain: "amazonaws.com.cn" }],
  ["aws-us-gov", { regions: /^us-gov-[a-z]{4,9}-\d{1,2}$/, domain: "amazonaws.com" }],
  ["aws-eusc", { regions: /^eusc-de-[a-z]{4,9}-\d{1,2}$/, domain: "amazonaws.eu" }],
]);

const KINDS = {
  sqs: {
    service: "sqs",
    resource: /^([\w-]{1,80}|[\w-]{1,75}\.fifo)$/,
    is: "a queue's ARN, such as arn:aws:sqs:us-east-1:123456789012:webhooks",
  },
  eventbridge: {
    service: "events",
    resource: /^event-bus\/[\w.-]{1,256}$/,
    is: "an event bus's ARN, such as arn:aws:events:us-east-1:123456789012:event-bus/webhooks",
  },
  role: {
    service: "iam",
    resource: /^role\/([\w+=,.@/-]{1,510}\/)?[\w+=,.@-]{1,64}$/,
    is: "an IAM role's ARN, such as arn:aws:iam::123456789012:role/webhooks",
  },
};

export interface Arn {
  partition: string;
  service: string;
  region: string;
  account: string;
  resource: string;
}

/** Every part is empty if the text is no ARN. */
export function parseArn(text: string): Arn {
  const [, partition = "", service = "", region = "", account = "", resource = ""] =
    /^arn:([^:]+):([^:]+):([^:]*):(\d{12}):(.+)$/.exec(text) ?? [];
  return { partition, service, region, account, resource };
}

/** Why a deployment in `ownPartition` cannot use this ARN, if there is a reason. */
export function refuseArn(text: string, kind: AwsType | "role", ownPartition: string): string | undefined {
  const { partition, service, region, resource } = parseArn(text);
  const wanted = KINDS[kind];
  if (service !== wanted.service || !wanted.resource.test(resource) || (kind === "role" && region !== ""))
    return `must be ${wanted.is}${/^https?:/i.test(text) ? ", and not a URL" : ""}`;
  if (partition !== ownPartition) return `must be in the partition ${ownPartition}`;
  if (kind === "role" || PARTITIONS.get(partition)?.regions.test(region)) return undefined;
  return `must name a region of the partition ${partition}`;
}

export function queueUrlOf(queueArn: string): string {
  const { partition, region, account, resource } = parseArn(queueArn);
  return `https://sqs.${region}.${PARTITIONS.get(partition)?.domain}/${account}/${resource}`;
}
