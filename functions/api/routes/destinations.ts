import * as z from "zod";
import { parseArn, refuseArn } from "../../destinations/aws/arns.ts";
import { awsExternalIdOf } from "../../destinations/aws/external-id.ts";
import { type Policy, permissionPolicy, trustPolicy } from "../../destinations/aws/policies.ts";
import { type AwsType, isAwsType, SUBSCRIPTION_TYPES } from "../../model/destination.ts";
import type { Answer } from "../answers/index.ts";
import { json } from "../gateway.ts";
import { type Route, route } from "../route.ts";

const WITHOUT_AWS: Answer<"Destinations"> = {
  types: SUBSCRIPTION_TYPES.filter((type) => !isAwsType(type)),
  aws_external_id: null,
  aws_principal_arn: null,
  trust_policy: null,
  permission_policies: null,
};

function policyFor(type: AwsType, partition: string, targetArn = ""): Policy {
  if (!refuseArn(targetArn, type, partition)) return permissionPolicy(type, targetArn);
  const [service, resource] = type === "sqs" ? ["sqs", "QUEUE"] : ["events", "event-bus/BUS"];
  return permissionPolicy(type, `arn:${partition}:${service}:REGION:123456789012:${resource}`);
}

export const destinationRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/destinations",
    operationId: "getDestinations",
    summary: "List the types of subscription on offer, with the policies that a tenant's AWS role needs",
    access: "tenant",
    query: z.strictObject({ target_arn: z.string().trim().optional() }),
    answers: { 200: "Destinations" },
    async handle(call, { tenant, query }) {
      const { id } = await tenant();
      const { senderRoleArn } = call.config.awsDestinations ?? {};
      if (!senderRoleArn) return json(200, WITHOUT_AWS);
      const { partition } = parseArn(senderRoleArn);
      const externalId = awsExternalIdOf(call.config, id);
      return json(200, {
        types: SUBSCRIPTION_TYPES,
        aws_external_id: externalId,
        aws_principal_arn: senderRoleArn,
        trust_policy: trustPolicy(senderRoleArn, externalId),
        permission_policies: {
          sqs: policyFor("sqs", partition, query.target_arn),
          eventbridge: policyFor("eventbridge", partition, query.target_arn),
        },
      });
    },
  }),
];
