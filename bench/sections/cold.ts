import type { Serverless } from "../contenders/contender.ts";
import { startPlain } from "../contenders/plain.ts";
import { startReknock } from "../contenders/reknock.ts";
import { eventJson, type PublishRequest, publisher, requestFor } from "../harness/events.ts";
import { inTurns, median, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { mb, ms, type Report, ratio } from "../report.ts";

const STARTS = 15;
const MAX_REQUEST_BYTES = 2 * 1024 * 1024;

interface Start {
  loadMs: number;
  publishMs: number;
  totalMs: number;
  peakMb: number;
}

function coldStart(contender: Serverless, request: PublishRequest): Promise<Start> {
  return using(contender.startApi(), async (api) => {
    const { loadMs, durationMs } = await contender.publish(request, api);
    return {
      loadMs,
      publishMs: durationMs,
      totalMs: loadMs + durationMs,
      peakMb: (await api.usage()).peakMb,
    };
  });
}

function medians(starts: Start[]): Start {
  const of = (field: keyof Start): number => median(starts.map((start) => start[field]));
  return { loadMs: of("loadMs"), publishMs: of("publishMs"), totalMs: of("totalMs"), peakMb: of("peakMb") };
}

/** 100 events that fill the 2 MiB of a request. */
function largestBatch(tenantKey: string): PublishRequest {
  const fitting: string[] = [];
  for (let number = 0; fitting.length < 100; number++) {
    const event = eventJson(tenantKey, number, "github");
    const room = Math.floor(MAX_REQUEST_BYTES / 100) - 2 - Buffer.byteLength(event) - '"pad":"",'.length;
    if (room >= 0)
      fitting.push(event.replace('"event_data":{', `"event_data":{"pad":"${"x".repeat(room)}",`));
  }
  return requestFor(fitting);
}

export async function cold(receiver: Receiver): Promise<Report> {
  const url = receiver.endpoint("healthy", "healthy");
  const contenders = await Promise.all([startReknock(), startPlain(), startPlain("tuned")]);
  const [reknock] = contenders;
  try {
    await Promise.all(contenders.map((contender) => contender.addTenant("acme", [url])));
    await reknock.addTenant("wide", Array(50).fill(url));
    const next = publisher("acme");
    const startOf = await inTurns<Serverless, Start, Start>(
      contenders,
      STARTS,
      (contender) => coldStart(contender, next()),
      medians,
    );
    const results = contenders.map((contender) => ({ name: contender.name, ...startOf(contender) }));
    const share = (results[0]?.totalMs ?? 0) / (results[1]?.totalMs ?? 0);

    const single = await coldStart(reknock, requestFor([eventJson("wide", -1, "largest")]));
    const batch = await coldStart(reknock, largestBatch("wide"));
    return {
      tables: [
        {
          id: "cold",
          title: "Cold start",
          head: ["", "Load the bundle", "First publish", "Both", "Peak memory"],
          rows: results.map((r) => [r.name, ms(r.loadMs), ms(r.publishMs), ms(r.totalMs), mb(r.peakMb)]),
        },
      ],
      targets: [
        { measure: "Cold start", wanted: "0.5× plain serverless", measured: ratio(share), met: share <= 0.5 },
        {
          measure: "Memory, single publish (256 KiB to 50 endpoints)",
          wanted: "under 128 MB",
          measured: mb(single.peakMb),
          met: single.peakMb < 128,
        },
        {
          measure: "Memory, largest batch (2 MiB, 100 events to 50 endpoints)",
          wanted: "under 256 MB",
          measured: mb(batch.peakMb),
          met: batch.peakMb < 256,
        },
      ],
      panels: [
        {
          title: "Cold start: load the bundle and publish once",
          note: "less is better",
          bars: results.map(({ name, totalMs }) => ({ name, value: totalMs, label: ms(totalMs) })),
        },
      ],
    };
  } finally {
    await Promise.all(contenders.map((contender) => contender.close()));
  }
}
