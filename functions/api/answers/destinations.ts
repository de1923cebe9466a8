import * as z from "zod";
import { SUBSCRIPTION_TYPES } from "../../model/destination.ts";

const policy = z.record(z.string(), z.unknown());

export const DESTINATION_ANSWERS = {
  Destinations: z.object({
    types: z.array(z.enum(SUBSCRIPTION_TYPES)).describe("Without sqs and eventbridge, all the rest is null."),
    aws_external_id: z.string().nullable(),
    aws_principal_arn: z.string().nullable().describe("The role that assumes the tenant's."),
    trust_policy: policy.nullable(),
    permission_policies: z
      .object({ sqs: policy, eventbridge: policy })
      .nullable()
      .describe("Each names the query's target_arn if that is of its type, and otherwise an example."),
  }),
};
