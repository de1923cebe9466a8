import { Stack } from "aws-cdk-lib";
import { PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import type { Construct } from "constructs";
import { DUE_INDEX, type IndexSchema, STATE_INDEX } from "../functions/store/schema.ts";
import { ARCHIVE_PARTITION } from "../functions/store/stream-filters.ts";
import { acknowledge } from "./acknowledge.ts";
import type { DeploymentInfo } from "./deployment-info.ts";
import type { Queues } from "./queues.ts";
import type { SenderRole } from "./sender-role.ts";
import type { Storage } from "./storage.ts";

export type FunctionName = keyof DeploymentInfo["functionNames"];

export interface Resources {
  storage: Storage;
  queues: Queues;
  kmsKey?: IKey;
  proxyLogin?: ISecret;
  senderRole?: SenderRole;
}

function allow(
  service: string,
  actions: string[],
  resources: string[],
  conditions?: object,
): PolicyStatement {
  return new PolicyStatement({
    actions: actions.map((action) => `${service}:${action}`),
    resources,
    conditions: conditions && { ...conditions },
  });
}

/** What each function's own code calls. No function can scan the table, and only the API reads the admin token. */
function statementsFor(name: FunctionName, { storage, queues }: Resources): PolicyStatement[] {
  const { tableArn } = storage.table;
  const indexArn = (index: IndexSchema): string => `${tableArn}/index/${index.name}`;
  const schedules = Stack.of(queues).formatArn({
    service: "scheduler",
    resource: `schedule/${queues.scheduleGroup.ref}/*`,
  });
  const arm = [
    queues.sendTimers(),
    allow("scheduler", ["CreateSchedule"], [schedules]),
    allow("iam", ["PassRole"], [queues.schedulerRole.roleArn], {
      StringEquals: { "iam:PassedToService": "scheduler.amazonaws.com" },
    }),
  ];
  const deliver = [
    ...arm,
    allow("dynamodb", ["GetItem", "BatchGetItem", "Query", "PutItem", "UpdateItem"], [tableArn]),
    // The statements of a batch.
    allow("dynamodb", ["PartiQLInsert", "PartiQLUpdate"], [tableArn]),
    allow("secretsmanager", ["GetSecretValue"], [storage.encryptionKey.secretArn]),
  ];
  const manage = [
    ...deliver,
    allow("dynamodb", ["Query"], [indexArn(STATE_INDEX), indexArn(DUE_INDEX)]),
    allow("dynamodb", ["DeleteItem", "BatchWriteItem"], [tableArn]),
  ];
  const deadLetterArns = [queues.ingestDeadLetters, queues.fifo?.deadLetters].flatMap(
    (queue) => queue?.queueArn ?? [],
  );
  return {
    api: [...manage, allow("secretsmanager", ["GetSecretValue"], [storage.adminToken.secretArn])],
    worker: manage,
    ingest: [...deliver, allow("sqs", ["SendMessage"], deadLetterArns)],
    sweeper: [...arm, allow("dynamodb", ["Query"], [indexArn(DUE_INDEX)])],
  }[name];
}

function roleWith(scope: Construct, statements: PolicyStatement[]): Role {
  const role = new Role(scope, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
  for (const statement of statements) role.addToPolicy(statement);
  return role;
}

export function createRole(scope: Construct, name: FunctionName, resources: Resources): Role {
  const role = roleWith(scope, statementsFor(name, resources));
  resources.kmsKey?.grant(role, "kms:Decrypt", ...(name === "ingest" ? ["kms:GenerateDataKey"] : []));
  if (name !== "sweeper") {
    resources.proxyLogin?.grantRead(role);
    resources.senderRole?.allow(role);
  }
  acknowledge(
    role,
    "IAM5",
    "Schedules are named at run time, within this instance's group. In a VPC, so are Lambda's network interfaces.",
  );
  return role;
}

/** It can add objects but not replace or delete one, and change no item but its own. Its event source adds the stream. */
export function createArchiverRole(
  scope: Construct,
  { storage, kmsKey }: Resources,
  bucket: IBucket,
  prefix: string,
): Role {
  const { tableArn } = storage.table;
  const objects = bucket.arnForObjects(`${prefix}day=*`);
  const role = roleWith(scope, [
    allow("dynamodb", ["GetItem", "BatchGetItem", "Query"], [tableArn]),
    allow("dynamodb", ["PutItem"], [tableArn], {
      "ForAllValues:StringEquals": { "dynamodb:LeadingKeys": [ARCHIVE_PARTITION] },
    }),
    allow("s3", ["PutObject"], [objects], { Null: { "s3:if-none-match": "false" } }),
    // For HeadObject, which has no action of its own.
    allow("s3", ["GetObject"], [objects]),
  ]);
  kmsKey?.grant(role, "kms:Decrypt");
  bucket.encryptionKey?.grant(role, "kms:Decrypt", "kms:GenerateDataKey");
  acknowledge(
    role,
    "IAM5",
    "Objects are named at run time, within the archive's prefix. ListStreams takes no resource.",
  );
  return role;
}

/** Lambda manages a function's network interfaces with the function's role. The code itself is denied that. */
export function allowNetworkInterfaces(role: Role): void {
  const actions = [
    "CreateNetworkInterface",
    "DescribeNetworkInterfaces",
    "DescribeSubnets",
    "DeleteNetworkInterface",
    "AssignPrivateIpAddresses",
    "UnassignPrivateIpAddresses",
  ];
  role.addToPolicy(allow("ec2", actions, ["*"]));
  role.addToPolicy(
    PolicyStatement.fromJson({
      Effect: "Deny",
      Action: actions.map((action) => `ec2:${action}`),
      Resource: "*",
      Condition: { Null: { "lambda:SourceFunctionArn": "false" } },
    }),
  );
}
