import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync } from "node:fs";
import { createInterface } from "node:readline";
import {
  CreateTableCommand,
  DynamoDBClient,
  UpdateTimeToLiveCommand,
  waitUntilTableExists,
} from "@aws-sdk/client-dynamodb";
import { onTestFinished } from "vitest";
import { systemClock } from "../../functions/async/system-clock.ts";
import { DynamoDb } from "../../functions/aws/dynamodb.ts";
import { Table } from "../../functions/store/table.ts";
import { LOCAL_AWS } from "../../local/deployment.ts";
import { startDynalite } from "../../local/dynalite.ts";
import { EventSource } from "../../local/event-source.ts";
import { gatewayServer } from "../../local/gateway.ts";
import { listen } from "../../local/listen.ts";
import { StandIns } from "../../local/stand-ins/index.ts";
import { eventBridgeEvent } from "../infra/support/events.ts";
import { synth } from "../infra/support/synth.ts";
import { startNameServer } from "../outbound/name-server.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { startLink } from "./link.ts";

async function serve(server) {
  const { url, close } = await listen(server);
  onTestFinished(close);
  return url;
}

/** From the template alone, in DynamoDB Local if there is one. dynalite has no time-to-live to set. */
async function createTable({ Ref: TableName, Properties }) {
  const external = process.env.TEST_DYNAMODB_ENDPOINT;
  const embedded = external ? undefined : await startDynalite();
  const endpoint = external ?? embedded.url;
  const client = new DynamoDBClient({ ...LOCAL_AWS, endpoint });
  onTestFinished(() => embedded?.close());
  await client.send(new CreateTableCommand({ TableName, ...Properties }));
  await waitUntilTableExists({ client, minDelay: 0.05, maxDelay: 1, maxWaitTime: 60 }, { TableName });
  const { TimeToLiveSpecification } = Properties;
  if (external) await client.send(new UpdateTimeToLiveCommand({ TableName, TimeToLiveSpecification }));
  client.destroy();
  return endpoint;
}

/**
 * In a copy of its asset, far from any node_modules, with no variable of this process. As in Lambda, it is frozen
 * whenever it has no event to handle.
 */
function startFunction(asset, { Handler, Timeout }, env, logs) {
  const cwd = temporaryFolder();
  cpSync(asset, cwd, { recursive: true });
  const child = fork(new URL("lambda-host.mjs", import.meta.url), {
    cwd,
    env: { ...env, _HANDLER: Handler },
    execArgv: [],
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  createInterface(child.stdout).on("line", (line) => logs.push(JSON.parse(line)));
  const waiting = new Map();
  child.on("message", ({ id, ...answer }) => waiting.get(id)(answer));
  child.on("exit", () => {
    for (const settle of waiting.values()) settle({ error: "The function's process ended" });
  });
  return async (event) => {
    const id = randomUUID();
    const { result, error } = await new Promise((settle) => {
      waiting.set(id, settle);
      child.send({ id, event, deadlineAt: Date.now() + Timeout * 1000 });
      child.kill("SIGCONT");
    });
    waiting.delete(id);
    if (waiting.size === 0) child.kill("SIGSTOP");
    if (error) throw new Error(error);
    return result;
  };
}

/**
 * The synthesised template, carried out as far as it can be without AWS: its table, its bundles and variables, its
 * event sources and its rule. `settings` are laid over the template's own.
 */
export async function rehearse(props, settings = {}) {
  const stack = synth(props, { namePrefix: `r${randomUUID().slice(0, 8)}-` });
  const standIns = new StandIns(Date);
  for (const [name, queue] of Object.entries(standIns.queues)) {
    const { Ref, Arn } = stack.one(
      "SQS::Queue",
      `Queues${name[0].toUpperCase()}${name.slice(1)}[0-9A-F]{8}$`,
    );
    Object.assign(queue, { url: Ref, arn: Arn });
  }
  standIns.secrets.put(stack.one("SecretsManager::Secret", "AdminToken").Ref, ADMIN_TOKEN);
  standIns.secrets.put(stack.one("SecretsManager::Secret", "EncryptionKey").Ref, randomUUID());
  const tableEndpoint = await createTable(stack.one("DynamoDB::Table"));
  const links = {
    services: await startLink(await serve(standIns.server())),
    table: await startLink(tableEndpoint),
  };
  const zone = {};
  const nameServer = await startNameServer(zone);
  const fromLambda = {
    NAME_SERVER: nameServer.address,
    AWS_REGION: LOCAL_AWS.region,
    AWS_ACCESS_KEY_ID: LOCAL_AWS.credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: LOCAL_AWS.credentials.secretAccessKey,
    AWS_SESSION_TOKEN: "local",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
    AWS_ENDPOINT_URL: links.services.url,
    AWS_ENDPOINT_URL_DYNAMODB: links.table.url,
  };

  const logs = [];
  const invoke = {};
  for (const lambda of Object.values(stack.functions)) {
    const REKNOCK_SETTINGS = JSON.stringify({ ...JSON.parse(lambda.env.REKNOCK_SETTINGS), ...settings });
    const env = { ...fromLambda, ...lambda.env, REKNOCK_SETTINGS };
    invoke[lambda.Ref] = invoke[lambda.Arn] = startFunction(
      stack.assetOf(lambda),
      lambda.Properties,
      env,
      logs,
    );
  }

  const sources = stack.all("Lambda::EventSourceMapping").map(({ Properties }) => {
    const queue = Object.values(standIns.queues).find(({ arn }) => arn === Properties.EventSourceArn);
    return new EventSource(
      queue,
      invoke[Properties.FunctionName],
      Properties.ScalingConfig.MaximumConcurrency,
    );
  });
  const rule = stack.one("Events::Rule");
  return {
    stack,
    standIns,
    logs,
    links,
    /** What the functions' name server knows. */
    zone,
    url: await serve(gatewayServer(invoke[stack.one("ApiGatewayV2::Integration").Properties.IntegrationUri])),
    /** Hands each function the messages that are visible now. */
    async poll() {
      for (const source of sources) source.poll();
      await Promise.all(sources.map((source) => source.idle()));
    },
    /** As the runbook does after a restore. */
    invokeSweeper: (request) => invoke[stack.functions.sweeper.Ref](request),
    table: new Table(
      new DynamoDb({ ...LOCAL_AWS, endpoint: tableEndpoint }),
      stack.one("DynamoDB::Table").Ref,
      systemClock,
    ),
    fireRule: () =>
      invoke[rule.Properties.Targets[0].Arn](
        eventBridgeEvent({ source: "aws.events", "detail-type": "Scheduled Event", resources: [rule.Ref] }),
      ),
  };
}
