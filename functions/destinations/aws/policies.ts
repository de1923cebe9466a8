import type { AwsType } from "../../model/destination.ts";
import { parseArn } from "./arns.ts";

export type Policy = { Version: string; Statement: Record<string, unknown>[] };

const ACTIONS: Record<AwsType, string[]> = {
  sqs: ["sqs:SendMessage"],
  eventbridge: ["events:PutEvents", "events:DescribeEventBus"],
};

function policyOf(...Statement: Policy["Statement"]): Policy {
  return { Version: "2012-10-17", Statement };
}

export const NO_RIGHTS = policyOf({ Effect: "Deny", Action: "*", Resource: "*" });

export function trustPolicy(senderRoleArn: string, externalId: string): Policy {
  return policyOf({
    Effect: "Allow",
    Principal: { AWS: senderRoleArn },
    Action: "sts:AssumeRole",
    Condition: { StringEquals: { "sts:ExternalId": externalId } },
  });
}

/** What a tenant gives its role, and also the session policy that holds a wider role to this one target. */
export function permissionPolicy(type: AwsType, targetArn: string): Policy {
  const { service, region } = parseArn(targetArn);
  return policyOf(
    { Effect: "Allow", Action: ACTIONS[type], Resource: targetArn },
    // For a target that is encrypted with a key of the tenant's own, which its ARN does not tell.
    {
      Effect: "Allow",
      Action: ["kms:GenerateDataKey", "kms:Decrypt"],
      Resource: "*",
      Condition: { StringEquals: { "kms:ViaService": `${service}.${region}.amazonaws.com` } },
    },
  );
}
