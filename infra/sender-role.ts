import { Lazy, Stack } from "aws-cdk-lib";
import { AccountRootPrincipal, type IRole, PolicyStatement, Role } from "aws-cdk-lib/aws-iam";
import { Construct } from "constructs";
import { acknowledge } from "./acknowledge.ts";

/**
 * The one principal that tenants' roles trust. It has no rights of its own. IAM ties a trust policy to the role
 * itself and not to its name, so its logical id must never change.
 */
export class SenderRole extends Construct {
  readonly role: Role;
  private readonly userArns: string[] = [];

  constructor(scope: Construct, id: string) {
    super(scope, id);
    const { account, partition } = Stack.of(this);
    this.role = new Role(this, "Role", {
      description: "Reknock: assumes tenants' roles, to send to their queues and event buses",
      assumedBy: new AccountRootPrincipal().withConditions({
        ArnEquals: { "aws:PrincipalArn": Lazy.list({ produce: () => this.userArns }) },
      }),
    });
    // Many roles here trust the whole account, CDK's among them. Without this grant, one must name this role.
    // Nor may it ask for an external id: the functions try without one, to learn whether a role requires it.
    this.role.addToPolicy(
      new PolicyStatement({
        actions: ["sts:AssumeRole"],
        resources: [`arn:${partition}:iam::*:role/*`],
        conditions: { StringNotEquals: { "aws:ResourceAccount": account } },
      }),
    );
    acknowledge(this.role, "IAM5", "Tenants name their roles at run time, and each must trust this one.");
  }

  allow(user: IRole): void {
    this.userArns.push(user.roleArn);
    user.addToPrincipalPolicy(
      new PolicyStatement({ actions: ["sts:AssumeRole"], resources: [this.role.roleArn] }),
    );
  }
}
