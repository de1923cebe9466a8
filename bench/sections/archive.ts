import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import {
  ARCHIVE_VARIABLE,
  ARCHIVER_TIMEOUT_SECONDS,
  DEFAULT_ARCHIVE_PREFIX,
} from "../../functions/archive/settings.ts";
import { createAwsClients } from "../../functions/aws/clients.ts";
import type { ArchiverEvent } from "../../functions/handlers/archiver.ts";
import { SECOND_MS } from "../../functions/model/time.ts";
import { Table } from "../../functions/store/table.ts";
import { LOCAL_AWS } from "../../local/deployment.ts";
import { s3Server } from "../../local/stand-ins/s3.ts";
import { StreamSource } from "../../local/stream-source.ts";
import { type Reknock, startReknock } from "../contenders/reknock.ts";
import { built } from "../harness/bundles.ts";
import { listenSecurely } from "../harness/certificates.ts";
import { startCloud, TABLE } from "../harness/cloud.ts";
import { type Payload, publisher } from "../harness/events.ts";
import { Hosted } from "../harness/hosted.ts";
import { sum, timed, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { mb, ms, number, type Report } from "../report.ts";

interface Workload {
  name: string;
  payload: Payload;
  webhooks: number;
  /** Events to a publish. */
  batch: number;
}

const WORKLOADS: Workload[] = [
  { name: "300 bytes", payload: "small", webhooks: 3000, batch: 100 },
  { name: "GitHub", payload: "github", webhooks: 2000, batch: 100 },
  { name: "256 KiB", payload: "largest", webhooks: 150, batch: 5 },
];
const ROUNDS = 2;

/** Delivers the workload, and gives what the stream then has. */
async function streamOf(reknock: Reknock, { payload, webhooks, batch }: Workload): Promise<ArchiverEvent> {
  const next = publisher("acme", batch, payload);
  await times(webhooks / batch, () => reknock.publish(next()));
  const { tableUrl, clock } = reknock.cloud;
  const { dynamodb } = createAwsClients(() => ({ ...LOCAL_AWS, endpoint: tableUrl }));
  return (await new StreamSource(new Table(dynamodb, TABLE, clock), async () => {}).next())?.event ?? {};
}

/** Throws unless the files have so many lines, each with a body if that was asked for. Gives their bytes. */
function storedBytes(folder: string, count: number, payloads: boolean): number {
  const files = (readdirSync(folder, { recursive: true }) as string[])
    .filter((name) => name.endsWith(".gz"))
    .map((name) => readFileSync(`${folder}/${name}`));
  const lines = files.flatMap((file) => gunzipSync(file).toString().trimEnd().split("\n"));
  if (lines.length !== count || lines.some((line) => line.includes(',"body":"') !== payloads))
    throw new Error(`The archive has ${lines.length} lines for ${count} webhooks, or the wrong bodies`);
  return sum(files.map(({ length }) => length));
}

async function measure(
  reknock: Reknock,
  event: ArchiverEvent,
  webhooks: number,
  payloads: boolean,
): Promise<string[]> {
  const folder = mkdtempSync(built("archive-"));
  const s3 = s3Server(folder);
  const settings = JSON.stringify({ bucket: "archive", prefix: DEFAULT_ARCHIVE_PREFIX, payloads });
  const start = (url: string): Hosted =>
    new Hosted(
      resolve("dist/functions/archiver/index.mjs"),
      { ...reknock.cloud.env, ...reknock.env, AWS_ENDPOINT_URL_S3: url, [ARCHIVE_VARIABLE]: settings },
      { timeoutMs: ARCHIVER_TIMEOUT_SECONDS * SECOND_MS },
    );
  return using(
    listenSecurely((request, response) => s3.emit("request", request, response)),
    ({ url }) =>
      using(start(url), async (archiver) => {
        // Under another shard's name, the same records are new.
        const archiveAs = (shard: string): Promise<number> =>
          timed(() => archiver.invoke({ ...event, shardId: `${shard}-${payloads}` }));
        await archiveAs("warm-up");
        const before = await archiver.usage();
        const tookMs = sum(await times(ROUNDS, (round) => archiveAs(`shard-${round}`))) / ROUNDS;
        const { cpuMs, peakMb } = await archiver.usage();
        const lines = (ROUNDS + 1) * webhooks;
        const rate = (1000 * ROUNDS * webhooks) / (cpuMs - before.cpuMs);
        return [number(rate), ms(tookMs), mb(peakMb), number(storedBytes(folder, lines, payloads) / lines)];
      }),
  ).finally(() => rmSync(folder, { recursive: true }));
}

export async function archive(receiver: Receiver): Promise<Report> {
  const rows: string[][] = [];
  for (const workload of WORKLOADS) {
    await using(startReknock(await startCloud({ stream: true })), async (reknock) => {
      const { name, payload, webhooks } = workload;
      await reknock.subscribe("acme", receiver.endpoint("healthy", "healthy"));
      const event = await streamOf(reknock, workload);
      reknock.setDelay(5);
      // Without `payloads`, their size makes no difference.
      for (const payloads of payload === "small" ? [false, true] : [true])
        rows.push([
          payloads ? name : "Off",
          number(webhooks),
          ...(await measure(reknock, event, webhooks, payloads)),
        ]);
    });
  }
  const head = [
    "`payloads`",
    "A batch of",
    "Records per CPU-second",
    "Time a batch",
    "Peak memory",
    "Bytes stored a record",
  ];
  return { tables: [{ id: "archive", title: "The archive", head, rows }], targets: [] };
}
