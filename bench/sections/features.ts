import { cpSync, readdirSync, rmSync } from "node:fs";
import { type Reknock, startReknock } from "../contenders/reknock.ts";
import { difference, Meter } from "../cost/meter.ts";
import { type Bank, startBank } from "../harness/bank.ts";
import { built } from "../harness/bundles.ts";
import { eventJson, requestFor } from "../harness/events.ts";
import { Hosted } from "../harness/hosted.ts";
import { inTurns, mean, median, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { micros, ms, number, type Report, ratio } from "../report.ts";

/** `requests` and `batches` are for each variant in each round. */
const SIZE = { rounds: 5, requests: 80, batches: 3, starts: 5 };
const BATCH = 100;
const FORMAT_TARGET = 1.1;

const FORMAT = {
  body: '{"id":"{{event_id}}","type":"{{event_type}}","created":{{event_timestamp}},"payload":{{data}}}',
  headers: { "X-Signature": "t={{timestamp}},v1={{signature}}", "X-Event": "{{event_type}}" },
  signature: { algorithm: "hmac-sha256", signs: "{{timestamp}}.{{body}}", encoding: "hex" },
};

/** The files of a bundle that hold OAuth2, the proxy and client TLS. */
const OPTIONAL_FILES = /^(bearer|proxy|secure-contexts)-/;

interface Variant {
  name: string;
  tenantKey: string;
  receiver: Receiver;
  fields?: object;
}

function variantsOf(receiver: Receiver, bank: Bank): [plain: Variant, formatted: Variant, ...Variant[]] {
  const plain = { name: "Built-in format", tenantKey: "aa", receiver };
  const oauth2 = { token_url: bank.tokenUrl, client_id: "bench", client_secret: "bench-secret" };
  return [
    plain,
    { name: "Custom format", tenantKey: "cc", receiver, fields: { format: "custom" } },
    { name: "OAuth2", tenantKey: "dd", receiver, fields: { oauth2 } },
    { name: "mTLS", tenantKey: "ee", receiver: bank.mutual, fields: { tls: bank.tls } },
  ];
}

let published = 0;

/** One request, all of whose events must arrive. Gives its time, with the bundle's loading if this was a cold start. */
async function deliver(reknock: Reknock, variant: Variant, count = 1, api = reknock.api): Promise<number> {
  const { name, tenantKey, receiver } = variant;
  const expected = receiver.arrivals + count;
  const events = Array.from({ length: count }, () => eventJson(tenantKey, published++));
  const { loadMs, durationMs } = await reknock.publish(requestFor(events), api);
  if (receiver.arrivals !== expected) throw new Error(`${name}: not every event arrived`);
  return loadMs + durationMs;
}

/** Of one publish in a warm process. */
async function unitsOf(reknock: Reknock, variant: Variant): Promise<string> {
  await times(2, () => deliver(reknock, variant));
  const { service } = reknock.cloud;
  const meter = new Meter(reknock.cloud);
  const before = meter.read();
  await deliver(reknock, variant);
  reknock.cloud.service = service;
  const { calls, readUnits, writeUnits } = difference(meter.read(), before);
  return `${calls}, ${number(readUnits, 1)}, ${writeUnits}`;
}

/** A copy of the bundle that lacks those files can deliver only if it does not load them. */
async function deliversWithoutOptionalFiles(reknock: Reknock, variant: Variant): Promise<boolean> {
  const folder = built("stripped");
  cpSync("dist/functions/api", folder, { recursive: true });
  const optional = readdirSync(folder).filter((name) => OPTIONAL_FILES.test(name));
  for (const name of optional) rmSync(`${folder}/${name}`);
  const delivered = await using(
    new Hosted(`${folder}/index.mjs`, { ...reknock.cloud.env, ...reknock.env }),
    (api) =>
      deliver(reknock, variant, 1, api).then(
        () => true,
        () => false,
      ),
  );
  rmSync(folder, { recursive: true });
  return delivered && optional.length === 3;
}

async function measure(reknock: Reknock, receiver: Receiver, bank: Bank, size: typeof SIZE): Promise<Report> {
  const variants = variantsOf(receiver, bank);
  const [plain, formatted, ...rest] = variants;
  const subscribe = ({ tenantKey, receiver, fields }: Variant): Promise<string> =>
    reknock.subscribe(tenantKey, receiver.endpoint("healthy", "healthy"), fields);
  await subscribe(plain);
  const unitsAlone = await unitsOf(reknock, plain);
  await reknock.admin("PUT", "/v1/formats/custom", FORMAT);
  for (const variant of [formatted, ...rest]) await subscribe(variant);
  const units = new Map<Variant, string>();
  for (const variant of variants) units.set(variant, await unitsOf(reknock, variant));

  const cpuOf = (requests: number, count: number) => async (variant: Variant) => {
    // Opens the sockets that lapsed during the others' turns.
    await deliver(reknock, variant, count);
    const before = await reknock.cpuMs();
    await times(requests, () => deliver(reknock, variant, count));
    return ((await reknock.cpuMs()) - before) / (requests * count);
  };
  // V8's compiler would be counted.
  await inTurns(variants, 1, cpuOf(2 * size.requests, 1), mean);
  await deliver(reknock, plain, BATCH);
  const single = await inTurns(variants, size.rounds, cpuOf(size.requests, 1), mean);
  const batched = await inTurns(variants, size.rounds, cpuOf(size.batches, BATCH), mean);
  const cold = await inTurns(
    variants,
    size.starts,
    (variant) => using(reknock.startApi(), (api) => deliver(reknock, variant, 1, api)),
    median,
  );
  const loadsNone = await deliversWithoutOptionalFiles(reknock, plain);

  const cell = (
    of: (variant: Variant) => number,
    variant: Variant,
    show: (value: number) => string,
  ): string => (variant === plain ? show(of(plain)) : ratio(of(variant) / of(plain)));
  const formatShares = [single, batched].map((of) => of(formatted) / of(plain));
  return {
    tables: [
      {
        id: "features",
        title: "Formats, mTLS and OAuth2",
        head: [
          "Endpoint",
          "CPU, one by one",
          "CPU, batches of 100",
          "Cold start",
          "AWS calls, read units, write units",
        ],
        rows: variants.map((variant) => [
          variant.name,
          cell(single, variant, micros),
          cell(batched, variant, micros),
          cell(cold, variant, ms),
          units.get(variant) ?? "",
        ]),
      },
    ],
    targets: [
      {
        measure: "CPU of a delivery with a custom format: one by one, in batches",
        wanted: `at most ${FORMAT_TARGET}× the built-in format`,
        measured: formatShares.map(ratio).join(", "),
        met: formatShares.every((share) => share <= FORMAT_TARGET),
      },
      {
        measure: "Unused formats, mTLS and OAuth2: AWS calls, read units, write units",
        wanted: `${unitsAlone}, as where nobody uses them`,
        measured: units.get(plain) ?? "",
        met: units.get(plain) === unitsAlone,
      },
      {
        measure: "Unused mTLS, OAuth2 and proxy: their files in a cold start",
        wanted: "not loaded",
        measured: loadsNone ? "not loaded" : "loaded",
        met: loadsNone,
      },
    ],
  };
}

export function features(receiver: Receiver, size = SIZE): Promise<Report> {
  return using(startBank(), (bank) =>
    using(startReknock(), (reknock) => measure(reknock, receiver, bank, size)),
  );
}
