import { runSimulation } from "@cloud-copilot/iam-simulate";
import { CfnParameter, Stack } from "aws-cdk-lib";
import { Certificate } from "aws-cdk-lib/aws-certificatemanager";
import { Vpc } from "aws-cdk-lib/aws-ec2";
import { Rule } from "aws-cdk-lib/aws-events";
import { Key } from "aws-cdk-lib/aws-kms";
import { HostedZone } from "aws-cdk-lib/aws-route53";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import { Topic } from "aws-cdk-lib/aws-sns";
import { describe, expect, test } from "vitest";
import { readConfig } from "../../functions/config/config.ts";
import { acknowledge } from "../../infra/acknowledge.ts";
import { Reknock } from "../../infra/index.ts";
import { allows, simulationOf } from "./support/iam.ts";
import { synth } from "./support/synth.ts";

const SECRET_ARN = "arn:aws:secretsmanager:us-east-1:111122223333:secret:old-key-AbCdEf";
const adopt = { tableName: "restored", encryptionKeySecretArn: SECRET_ARN };
const range = (cidr, tenants = ["acme"]) => ({ vpc: {}, privateRanges: [{ cidr, tenants }] });
const logoOf = (bytes) => `data:image/png;base64,${"A".repeat(bytes)}`;

function domainIn(stack) {
  const arn = "arn:aws:acm:us-east-1:111122223333:certificate/0a1b2c3d";
  return {
    name: "Hooks.Example.com",
    certificate: Certificate.fromCertificateArn(stack, "Certificate", arn),
  };
}

test.each([
  [{ defaultRetryPolicy: "slow" }, /defaultRetryPolicy: must be standard, fast, extended/],
  [{ defaultRetryPolicy: [604_800, 1] }, /defaultRetryPolicy: .*7 days/],
  [{ retentionDays: 0 }, /retentionDays/],
  [{ retentionDays: 0, paused: "yes" }, /retentionDays.*\n.*paused/],
  [{ retentionDay: 7 }, /retentionDay/],
  [{ payloadRetentionDays: 31 }, /payloadRetentionDays: must not be above .* 30 days/],
  [{ retentionDays: 7, payloadRetentionDays: 8 }, /payloadRetentionDays: must not be above .* 7 days/],
  [{ payloadRetentionDays: 0 }, /payloadRetentionDays/],
  [{ egressProxy: { url: "proxy.example.com:3128" } }, /egressProxy.url: must be an http\(s\) URL/],
  [{ egressProxy: { url: "socks5://proxy.example.com" } }, /egressProxy.url: must be an http\(s\) URL/],
  [{ egressProxy: { url: "http://proxy.example.com/proxy.pac" } }, /egressProxy.url: .* no path/],
  [{ egressProxy: { url: "http://me:pw@proxy.example.com" } }, /egressProxy.url: must hold no login/],
  [
    { egressProxy: { url: "http://proxy.example.com", login: "me:pw" } },
    /egressProxy.login: must be a Secrets/,
  ],
  [{ archive: "yes" }, /archive: /],
  [{ archive: { bucket: "my-bucket" } }, /archive.bucket: must be an S3 bucket/],
  [{ archive: { prefix: "audit/*" } }, /archive.prefix: must be a folder/],
  [{ archive: { prefix: "a/../b" } }, /archive.prefix: must be a folder/],
  [{ archive: { payload: true } }, /payload/],
  [{ archive: true, adopt }, /archive: needs adopt.tableStreamArn/],
  [{ publicOnly: false }, /publicOnly/],
  [{ eventIdHeader: "X Event" }, /eventIdHeader: is not a valid header name/],
  [{ eventIdHeader: "Webhook-Signature" }, /eventIdHeader: is a header that Reknock controls/],
  [range("10.0.0.0"), /privateRanges\[0\].cidr: must be a CIDR/],
  [range("10.1/16"), /must be a CIDR/],
  [range("0.0.0.0/0"), /loopback or link-local/],
  [range("169.254.8.0/24"), /loopback or link-local/],
  [range("::/0"), /loopback or link-local/],
  [range("10.0.0.0/8", []), /tenants: must name a tenant/],
  [range("10.0.0.0/8", ["*"]), /tenants\[0\]/],
  [{ ...range("10.0.0.0/8"), vpc: undefined }, /privateRanges: needs vpc/],
  [{ vpc: "vpc-123" }, /vpc: must be a VPC/],
  [{ portal: { color: "red; x" } }, /portal.color/],
  [{ portal: { logo: logoOf(200_000) } }, /portal.logo: must be at most 200,000 characters/],
  [{ portal: { logo: "https://example.com/logo.png" } }, /portal.logo: must be a data:image/],
  [
    { portal: { embedOrigins: Array(100).fill("https://app.example.com") } },
    /\d+ bytes too large .*embedOrigins/,
  ],
  [{ portal: { embedOrigins: ["https://app.example.com/settings"] } }, /embedOrigins\[0\]/],
  [{ portal: { embedOrigins: ["*"] } }, /embedOrigins\[0\]/],
  [{ domain: { name: "https://hooks.example.com", certificate: {} } }, /domain.name: must be a host name/],
  [{ domain: { name: "hooks.example.com" } }, /domain.certificate/],
  [{ concurrency: { timers: 1 } }, /concurrency.timers/],
  [{ concurrency: { total: 10, timers: 6 } }, /starves the API; raise total to 13/],
  [{ apiThrottle: { requestsPerSecond: 0 } }, /apiThrottle.requestsPerSecond/],
  [{ adopt: { tableName: "restored" } }, /adopt.encryptionKeySecretArn/],
  [{ adopt: { ...adopt, encryptionKeySecretArn: "old-key" } }, /whole ARN/],
  [{ adopt, warmThroughput: { writeUnitsPerSecond: 8000 } }, /warmThroughput: cannot/],
  [{ alarmEmail: "a@example.com, b@example.com" }, /alarmEmail: must be one e-mail address/],
  [{ alarmTopic: "arn:aws:sns:us-east-1:111122223333:ops" }, /alarmTopic: must be an SNS topic/],
  [{ runbookUrl: "wiki/runbook" }, /runbookUrl/],
  [{ logRetention: 31 }, /logRetention/],
])("%j is refused at synth time, by name", (props, message) => {
  expect(() => new Reknock(new Stack(), "Webhooks", props)).toThrow(message);
});

describe("with every prop set", () => {
  const stack = synth(
    (scope) => {
      const vpc = new Vpc(scope, "Vpc");
      acknowledge(vpc, "VPC7", "The test's own.");
      return {
        defaultRetryPolicy: " Fast ",
        retentionDays: 90,
        payloadRetentionDays: 90,
        egressProxy: {
          url: " http://proxy.example.com:3128 ",
          login: Secret.fromSecretCompleteArn(scope, "Login", SECRET_ARN),
        },
        eventIdHeader: " X-Event-Id ",
        paused: true,
        portal: {
          name: 'Pay "Co"',
          logo: logoOf(1600),
          color: "#0B5FFF",
          embedOrigins: ["HTTPS://App.Example.com/"],
        },
        domain: {
          ...domainIn(scope),
          hostedZone: new HostedZone(scope, "Zone", { zoneName: "example.com" }),
        },
        apiThrottle: { requestsPerSecond: 50, burst: 20 },
        accessLogs: true,
        vpc,
        privateRanges: [
          { cidr: "10.20.0.0/16", tenants: ["46804F32-101E-4702-8FBC-C2DBC4C2CAEC"] },
          { cidr: vpc.vpcCidrBlock, tenants: ["_platform", "auth0|5f7c"] },
        ],
        kmsKey: new Key(scope, "Key", { enableKeyRotation: true }),
        warmThroughput: { writeUnitsPerSecond: 20_000 },
        concurrency: { total: 200, bulk: 5 },
        memoryMiB: 1024,
        logRetention: 7,
        alarmEmail: "ops@example.com",
        alarmTopic: Topic.fromTopicArn(scope, "Ops", "arn:aws:sns:us-east-1:111122223333:ops"),
      };
    },
    {
      validate: true,
      extend: (reknock, scope) =>
        new Rule(scope, "Rule", { eventPattern: { source: ["payments"] }, targets: [reknock.ruleTarget()] }),
    },
  );

  test("cdk-nag and CDK's template rules pass, without a warning", () => {
    expect(stack.warnings).toEqual([]);
  });

  test("the settings reach every function, tidied", () => {
    for (const { env } of Object.values(stack.functions)) {
      expect(readConfig(env)).toMatchObject({
        defaultRetryPolicy: "fast",
        retentionDays: 90,
        payloadRetentionDays: 90,
        egressProxy: { url: "http://proxy.example.com:3128", loginSecret: SECRET_ARN },
        eventIdHeader: "X-Event-Id",
        paused: true,
        publicOnly: true,
        publicUrl: "https://hooks.example.com",
        portal: { name: 'Pay "Co"', embedOrigins: ["https://app.example.com"] },
        privateRanges: [
          { cidr: "10.20.0.0/16", tenants: ["46804f32-101e-4702-8fbc-c2dbc4c2caec"] },
          { cidr: `${stack.one("EC2::VPC").id}.CidrBlock` },
        ],
      });
    }
  });

  test("the domain is mapped, has its record, and is the URL that the outputs give", () => {
    expect(stack.one("ApiGatewayV2::ApiMapping").Properties.Stage).toBe("$default");
    expect(stack.one("Route53::RecordSet").Properties.Name).toBe("hooks.example.com.");
    expect(stack.outputs).toContainEqual({ Value: "https://hooks.example.com" });
  });

  test("every function that sends webhooks leaves through the private subnets", () => {
    const subnets = stack.all("EC2::Subnet").filter(({ id }) => id.includes("Private"));
    for (const name of ["api", "worker", "ingest"]) {
      const { Properties, statements } = stack.functions[name];
      expect(Properties.VpcConfig.SubnetIds).toEqual(subnets.map(({ Ref }) => Ref));
      expect(statements.filter(({ Action }) => Action.includes("ec2:CreateNetworkInterface"))).toMatchObject([
        { Effect: "Allow" },
        { Effect: "Deny", Condition: { Null: { "lambda:SourceFunctionArn": "false" } } },
      ]);
    }
  });

  test("the KMS key covers whatever holds a payload or a secret, and the functions may use it", async () => {
    const { Arn: key, Properties } = stack.one("KMS::Key");
    const mayUse = async (statements, action) => {
      const simulation = { ...simulationOf(statements, action, key), resourcePolicy: Properties.KeyPolicy };
      return (await runSimulation(simulation, {})).overallResult === "Allowed";
    };
    expect(stack.one("DynamoDB::Table").Properties.SSESpecification.KMSMasterKeyId).toBe(key);
    expect(stack.all("SecretsManager::Secret").map(({ Properties }) => Properties.KmsKeyId)).toEqual([
      key,
      key,
    ]);
    const ingestQueues = stack.all("SQS::Queue").filter(({ id }) => id.includes("Ingest"));
    expect(ingestQueues.map(({ Properties }) => Properties.KmsMasterKeyId)).toEqual([key, key]);
    for (const { statements } of Object.values(stack.functions)) {
      expect(await mayUse(statements, "kms:Decrypt")).toBe(true);
    }
    expect(await mayUse(stack.functions.ingest.statements, "kms:GenerateDataKey")).toBe(true);
    expect(stack.one("KMS::Key").Properties.KeyPolicy.Statement).toContainEqual(
      expect.objectContaining({ Principal: { Service: "events.amazonaws.com" } }),
    );
  });

  test("capacity goes where it was asked for", () => {
    const caps = stack.all("Lambda::EventSourceMapping").map(({ Properties }) => Properties.ScalingConfig);
    expect(caps.map(({ MaximumConcurrency }) => MaximumConcurrency)).toEqual([60, 5, 40]);
    expect(stack.one("ApiGatewayV2::Stage").Properties).toMatchObject({
      DefaultRouteSettings: { ThrottlingRateLimit: 50, ThrottlingBurstLimit: 20 },
      AccessLogSettings: { Format: expect.stringContaining("$context.status") },
    });
    const table = stack.one("DynamoDB::Table").Properties;
    for (const { WarmThroughput } of [table, ...table.GlobalSecondaryIndexes]) {
      expect(WarmThroughput).toEqual({ WriteUnitsPerSecond: 20_000 });
    }
    expect(stack.functions.worker.Properties.MemorySize).toBe(1024);
    expect(stack.all("Logs::LogGroup").map(({ Properties }) => Properties.RetentionInDays)).toEqual([7, 7]);
  });
});

test("a proxy's login is read by the functions that send, by name if its ARN is not known", () => {
  const stack = synth(
    (scope) => ({
      egressProxy: {
        url: "http://proxy.example.com",
        login: Secret.fromSecretNameV2(scope, "Login", "proxy-secret"),
      },
    }),
    { validate: true },
  );
  const arn = "arn:aws:secretsmanager:us-east-1:111122223333:secret:proxy-secret-AbCdEf";
  const readers = Object.keys(stack.functions).filter((name) =>
    allows(stack.functions[name].statements, "secretsmanager:GetSecretValue", arn),
  );
  expect(readers).toEqual(["api", "worker", "ingest"]);
  expect(readConfig(stack.functions.api.env).egressProxy.loginSecret).toBe("proxy-secret");
});

test("a proxy's password is refused in its URL even if CloudFormation fills it in", () => {
  const stack = new Stack();
  const url = `http://me:${new CfnParameter(stack, "Password").valueAsString}@proxy.example.com`;
  expect(() => new Reknock(stack, "Webhooks", { egressProxy: { url } })).toThrow("must hold no login");
});

test("a finding of cdk-nag stops the synth", () => {
  const extend = (_reknock, scope) => new Key(scope, "Unrotated");
  expect(() => synth({}, { validate: true, extend })).toThrow(/AwsSolutions-KMS5/);
});

test("an adopted table and key take the place of new ones", () => {
  const stack = synth({ adopt }, { validate: true });
  const { env, statements } = stack.functions.worker;
  const table = "arn:aws:dynamodb:us-east-1:111122223333:table/restored";
  expect(stack.all("DynamoDB::Table")).toEqual([]);
  expect(stack.one("SecretsManager::Secret").id).toContain("AdminToken");
  expect(env).toMatchObject({ REKNOCK_TABLE: "restored", REKNOCK_ENCRYPTION_KEY_SECRET: SECRET_ARN });
  expect(allows(statements, "dynamodb:Query", `${table}/index/state`)).toBe(true);
  expect(allows(statements, "secretsmanager:GetSecretValue", SECRET_ARN)).toBe(true);
});

test("a disposable stack retains nothing, and has no backup to leave behind", () => {
  const stack = synth({ disposable: true, accessLogs: true }, { validate: true });
  expect(stack.resources.filter(({ DeletionPolicy = "Delete" }) => DeletionPolicy !== "Delete")).toEqual([]);
  expect(stack.one("DynamoDB::Table").Properties).toMatchObject({
    DeletionProtectionEnabled: false,
    PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: false },
  });
});

test("a domain with no hosted zone gives the target for its DNS record, and may be a parameter", () => {
  const stack = synth((scope) => ({
    domain: { ...domainIn(scope), name: new CfnParameter(scope, "HostName").valueAsString },
  }));
  expect(stack.outputs.map(({ Value }) => Value)).toContain(
    `${stack.one("ApiGatewayV2::DomainName").id}.RegionalDomainName`,
  );
  expect(readConfig(stack.functions.api.env).publicUrl).toBe("https://HostName");
});
