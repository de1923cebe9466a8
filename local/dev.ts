import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { DataFolder, isRunning } from "./data-folder.ts";
import { runDemo } from "./demo.ts";
import { type Deployment, deployLocally } from "./deployment.ts";
import { encryptionKeyFor, LostKey } from "./encryption-key.ts";
import { keepRunning } from "./keep-running.ts";
import { type SettingFlags, type Settings, settingsFrom } from "./settings.ts";

export interface DevOptions extends SettingFlags {
  port: number;
  awsPort?: number;
  data: string;
  demo: boolean;
}

const TABLE_NAME = "reknock";

function print(line: string): void {
  process.stdout.write(`${line}\n`);
}

/** Metrics and idle sweeps are for CloudWatch. */
function writeLog(line: string): void {
  if (!line.startsWith('{"_aws"') && line !== '{"log":"sweep","armed":0}') print(line);
}

async function startEmbeddedTable(folder: DataFolder, stream: boolean): Promise<string> {
  const thread = new Worker(new URL("./dynalite-thread.js", import.meta.url), {
    workerData: { path: folder.tablePath, stream },
  });
  thread.on("error", (error) => {
    const other = folder.readServer();
    const inUse = other && other.pid !== process.pid && isRunning(other.pid);
    console.error(
      inUse
        ? `reknock: ${folder.path} is in use by the Reknock at ${other.url}. Stop it, or choose another folder with --data.`
        : `reknock: the table in ${folder.tablePath} cannot be used: ${error.message}`,
    );
    process.exit(1);
  });
  const [url] = await once(thread, "message");
  return url;
}

function explain(
  error: NodeJS.ErrnoException & { port?: number },
  { port, dynamodbEndpoint }: DevOptions,
): Error {
  if (error.code === "EADDRINUSE")
    return new Error(
      `Port ${error.port} is in use. Choose another with ${error.port === port ? "--port" : "--aws-port"}.`,
    );
  return dynamodbEndpoint && !(error instanceof LostKey)
    ? new Error(`DynamoDB at ${dynamodbEndpoint} cannot be used: ${error.message}`)
    : error;
}

async function deploy(
  options: DevOptions,
  folder: DataFolder,
  given: Settings & { adminToken: string },
): Promise<Deployment> {
  const dynamodbEndpoint =
    options.dynamodbEndpoint ?? (await startEmbeddedTable(folder, given.archive !== undefined));
  return deployLocally({
    encryptionKey: await encryptionKeyFor(folder, dynamodbEndpoint, TABLE_NAME),
    dynamodbEndpoint,
    tableName: TABLE_NAME,
    port: options.port,
    awsPort: options.awsPort,
    awsDestinations: true,
    ...given,
    writeLog,
  });
}

/** Runs until the process is ended. Nothing needs saving first, so any signal will do. */
export async function runDev(options: DevOptions): Promise<void> {
  // The SDK is bundled, so its notice about future releases is nothing that a user could act on.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const settings = settingsFrom(options);
  const folder = new DataFolder(options.data);
  folder.open();
  const givenToken = process.env.REKNOCK_ADMIN_TOKEN?.trim();
  const adminToken = givenToken || folder.secret("admin-token");
  const deployment = await deploy(options, folder, { adminToken, ...settings }).catch((error) => {
    throw explain(error, options);
  });
  folder.writeServer({ url: deployment.url, adminToken, pid: process.pid });
  keepRunning(deployment, options.sweepEvery);

  print(`Reknock is running at ${deployment.url}, with its data in ${options.data}`);
  print(givenToken ? "Admin token: the value of REKNOCK_ADMIN_TOKEN" : `Admin token: ${adminToken}`);
  print(`Stand-ins for AWS: ${deployment.standInsUrl}, with what queues and buses were sent at /arrivals`);
  if (options.archive) print(`Archive: ${options.archive}, added to every ${options.sweepEvery} seconds`);
  if (!options.demo) return;
  if (options.publicOnly) return print("No demo: its receiver is local, and --public-only would refuse it.");
  await runDemo(deployment.url, adminToken, print).catch((error: Error) =>
    print(`The demo did not start: ${error.message}`),
  );
}
