import {
  CloudFormationClient,
  type Stack as Described,
  paginateDescribeStacks,
} from "@aws-sdk/client-cloudformation";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { type DeploymentInfo, INFO_OUTPUT_DESCRIPTION } from "../../infra/deployment-info.ts";
import { UsageError } from "../exit.ts";
import type { TargetFlags } from "../target.ts";

export interface Stack {
  name: string;
  region: string;
  /** When the stack was created or last updated. The construct may have joined it then. */
  deployedAt: number;
  info: DeploymentInfo;
  /** For any SDK client that should reach it. */
  aws: { region?: string; profile?: string };
}

/** The SDK's default is to wait for ever. */
const TIMEOUTS = { connectionTimeout: 5000, requestTimeout: 30_000, throwOnRequestTimeout: true };

function instancesIn({
  StackName = "",
  CreationTime,
  LastUpdatedTime = CreationTime,
  Outputs = [],
}: Described): Omit<Stack, "region" | "aws">[] {
  return Outputs.filter(({ Description }) => Description === INFO_OUTPUT_DESCRIPTION).map((output) => ({
    name: StackName,
    deployedAt: LastUpdatedTime?.getTime() ?? 0,
    info: JSON.parse(output.OutputValue ?? ""),
  }));
}

async function listInstances({ stack, region, profile }: TargetFlags): Promise<Stack[]> {
  const aws = { region, profile, requestHandler: TIMEOUTS };
  const client = new CloudFormationClient(aws);
  const found: Stack[] = [];
  const place = { region: await client.config.region(), aws };
  for await (const { Stacks = [] } of paginateDescribeStacks({ client }, { StackName: stack }))
    found.push(...Stacks.flatMap(instancesIn).map((instance) => ({ ...instance, ...place })));
  return found;
}

/** The one instance that the flags leave. Without `stack`, it looks through the account's stacks in the region. */
export async function findStack(flags: TargetFlags): Promise<Stack> {
  // The SDK is bundled, so its notice about future releases is nothing that a user could act on.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const nothingHere = (why: string): Error =>
    new Error(
      `There is no local run here, and ${why}. Start one with "reknock dev", or use --stack or --url.`,
    );
  const all = await listInstances(flags).catch((error: Error) => {
    throw flags.stack
      ? new Error(`The stack ${flags.stack} cannot be read: ${error.message}`)
      : nothingHere(`AWS cannot be searched (${error.message})`);
  });
  if (all.length === 0) {
    throw flags.stack
      ? new Error(`The stack ${flags.stack} has no Reknock in it, or has not finished deploying.`)
      : nothingHere("no stack in this AWS account and region has a Reknock in it");
  }
  const [only, other] = all.filter(({ info }) => info.instance === (flags.instance ?? info.instance));
  if (only && !other) return only;
  const choices = all.map(({ name, info }) => `--stack ${name} --instance ${info.instance}`);
  throw new UsageError(`Choose one of these: ${choices.join("; ")}`);
}

export async function readAdminToken({ aws, info, name }: Stack): Promise<string> {
  const { SecretString = "" } = await new SecretsManagerClient(aws)
    .send(new GetSecretValueCommand({ SecretId: info.adminTokenSecretArn }))
    .catch((error: Error) => {
      throw new Error(`The admin token of ${name} cannot be read: ${error.message}`);
    });
  return SecretString;
}
