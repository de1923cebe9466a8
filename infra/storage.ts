import { RemovalPolicy } from "aws-cdk-lib";
import {
  type Attribute,
  AttributeType,
  BillingMode,
  type ITable,
  ProjectionType,
  StreamViewType,
  Table,
  TableEncryption,
} from "aws-cdk-lib/aws-dynamodb";
import { type ISecret, Secret } from "aws-cdk-lib/aws-secretsmanager";
import { Construct } from "constructs";
import { type KeyAttribute, TABLE_SCHEMA } from "../functions/store/schema.ts";
import { acknowledge } from "./acknowledge.ts";
import type { CheckedProps } from "./check-props.ts";

/** For whatever holds data. A first deploy that rolls back has stored none. */
export function removalPolicyOf({ disposable }: CheckedProps): RemovalPolicy {
  return disposable ? RemovalPolicy.DESTROY : RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;
}

function attribute({ name, type }: KeyAttribute): Attribute {
  return { name, type: type === "N" ? AttributeType.NUMBER : AttributeType.STRING };
}

/** The table and the two secrets. A change of an id here would replace what it names. */
export class Storage extends Construct {
  readonly table: ITable;
  readonly encryptionKey: ISecret;
  readonly adminToken: ISecret;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: CheckedProps,
  ) {
    super(scope, id);
    const { adopt, kmsKey } = props;
    this.table = adopt
      ? Table.fromTableAttributes(this, "AdoptedTable", {
          tableName: adopt.tableName,
          tableStreamArn: adopt.tableStreamArn,
          globalIndexes: TABLE_SCHEMA.indexes.map(({ name }) => name),
          encryptionKey: kmsKey,
        })
      : this.createTable();
    this.encryptionKey = adopt
      ? Secret.fromSecretCompleteArn(this, "AdoptedEncryptionKey", adopt.encryptionKeySecretArn)
      : this.createSecret("EncryptionKey", {
          description: "Reknock: opens the signing secrets in the table and its backups. Never delete it.",
          removalPolicy: removalPolicyOf(props),
          unscheduledBecause:
            "Rotating adds a key and keeps the old ones, which a scheduled rotation would drop.",
        });
    this.adminToken = this.createSecret("AdminToken", {
      description: "Reknock: the admin token",
      removalPolicy: RemovalPolicy.DESTROY,
      unscheduledBecause:
        "Its holders are outside the stack, so a person rotates it; the old one works for a day.",
    });
  }

  private createTable(): Table {
    const { kmsKey, disposable, warmThroughput, archive } = this.props;
    const table = new Table(this, "Table", {
      partitionKey: attribute(TABLE_SCHEMA.partitionKey),
      sortKey: attribute(TABLE_SCHEMA.sortKey),
      timeToLiveAttribute: TABLE_SCHEMA.timeToLive,
      billingMode: BillingMode.PAY_PER_REQUEST,
      warmThroughput,
      stream: archive && StreamViewType.NEW_AND_OLD_IMAGES,
      encryption: kmsKey && TableEncryption.CUSTOMER_MANAGED,
      encryptionKey: kmsKey,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: !disposable },
      deletionProtection: !disposable,
      removalPolicy: removalPolicyOf(this.props),
    });
    if (disposable)
      acknowledge(table, "DDB3", "With recovery on, deleting a table leaves a backup for 35 days.");
    for (const index of TABLE_SCHEMA.indexes) {
      table.addGlobalSecondaryIndex({
        indexName: index.name,
        partitionKey: attribute(index.partitionKey),
        sortKey: attribute(index.sortKey),
        projectionType: ProjectionType.INCLUDE,
        nonKeyAttributes: index.projected,
        // A throttled index throttles the table.
        warmThroughput,
      });
    }
    return table;
  }

  private createSecret(
    id: string,
    options: { description: string; removalPolicy: RemovalPolicy; unscheduledBecause: string },
  ): Secret {
    const { description, removalPolicy, unscheduledBecause } = options;
    const secret = new Secret(this, id, {
      description,
      removalPolicy,
      encryptionKey: this.props.kmsKey,
      // Never change this: CloudFormation would generate a new value over the one in use.
      generateSecretString: { passwordLength: 48, excludePunctuation: true },
    });
    acknowledge(secret, "SMG4", unscheduledBecause);
    return secret;
  }
}
