import { parseArn, refuseArn } from "../destinations/aws/arns.ts";
import type { AwsType } from "../model/destination.ts";
import type { FieldError } from "../requests/errors.ts";
import type { Options } from "../subscriptions/settings.ts";
import type { ApiContext } from "./context.ts";
import type { Asker } from "./settings.ts";

type Arns = Pick<Options, "targetArn" | "roleArn">;

const OWN_ACCOUNT =
  "is in the platform's own AWS account, so only the platform may set target_arn and role_arn";
const UNPROTECTED =
  "can be assumed without this tenant's external id, so other tenants could use it. " +
  "Its trust policy must require sts:ExternalId with StringEquals";

/** What is wrong with a new target or role. One that merely cannot be reached yet is saved, and its ping says why. */
export async function awsTargetErrors(
  call: ApiContext,
  { tenant, isAdmin }: Asker,
  type: AwsType,
  { wanted: { targetArn, roleArn }, present }: { wanted: Arns; present?: Arns },
): Promise<FieldError[]> {
  const { senderRoleArn } = call.config.awsDestinations ?? {};
  if (present && targetArn === present.targetArn && roleArn === present.roleArn) return [];
  if (!senderRoleArn)
    return [{ field: "type", message: `cannot be ${type}: the platform has not turned that on` }];

  // Both are checked if either changes, or a tenant could aim a role that the admin set at another target.
  const own = parseArn(senderRoleArn);
  const errorsOf = (field: string, arn: string | undefined, kind: AwsType | "role"): FieldError[] => {
    if (arn === undefined) return [];
    const isBarred = !isAdmin && parseArn(arn).account === own.account;
    const message = refuseArn(arn, kind, own.partition) ?? (isBarred ? OWN_ACCOUNT : undefined);
    return message ? [{ field, message }] : [];
  };
  const errors = [...errorsOf("target_arn", targetArn, type), ...errorsOf("role_arn", roleArn, "role")];
  // A dry run may name a tenant that has no id yet.
  if (errors.length > 0 || !targetArn || !roleArn || !tenant.id) return errors;

  const session = await (await call.tenantRoles()).sessionFor({
    tenantId: tenant.id,
    type,
    targetArn,
    roleArn,
  });
  return "code" in session && session.code === "role_unprotected"
    ? [{ field: "role_arn", message: UNPROTECTED }]
    : [];
}
