import { MINUTE_MS, SECOND_MS } from "../../functions/model/time.ts";
import { billTable, billTarget } from "../cost/lines.ts";
import { LENGTHS, type Recovery, throughOutage } from "../flow/outage.ts";
import { number, percent, type Report, seconds, verdict } from "../report.ts";

const EVENTS = 10_000;
const LEAST_SHARE = 0.7;

function allowedMs({ outageMs }: Recovery): number {
  return Math.min(Math.max(outageMs / 10, 15 * SECOND_MS), 5 * MINUTE_MS);
}

const noticed = (recovery: Recovery): boolean => recovery.noticeMs <= allowedMs(recovery);
const drained = ({ share, deadLetters }: Recovery): boolean => share >= LEAST_SHARE && deadLetters === 0;

export async function outage(): Promise<Report> {
  const recoveries = await Promise.all(
    LENGTHS.map((length) =>
      throughOutage({ ...length, behaviour: "dead", events: EVENTS, batch: 20, endsAfterCheck: true }),
    ),
  );
  return {
    tables: [
      {
        id: "outage",
        title: `An endpoint returns to ${number(EVENTS)} waiting webhooks`,
        head: [
          "Down for",
          "Noticed after",
          "Allowed",
          "Drained in",
          "Of its capacity",
          "Dead letters",
          "Verdict",
        ],
        rows: recoveries.map((recovery) => [
          recovery.name,
          seconds(recovery.noticeMs),
          seconds(allowedMs(recovery)),
          seconds(recovery.drainMs),
          percent(recovery.share),
          number(recovery.deadLetters),
          verdict(noticed(recovery) && drained(recovery)),
        ]),
      },
      billTable("outage-cost", "Dollars per million through an outage, in batches", recoveries),
    ],
    targets: [
      {
        measure: "An endpoint's return is noticed, after 10 minutes, 4 hours and a day",
        wanted: "a tenth of the outage, 15 s to 5 minutes",
        measured: recoveries.map(({ noticeMs }) => seconds(noticeMs)).join(", "),
        met: recoveries.every(noticed),
      },
      {
        measure: "Its backlog then drains",
        wanted: `${percent(LEAST_SHARE)} of its capacity, no dead letter`,
        measured: recoveries.map(({ share }) => percent(share)).join(", "),
        met: recoveries.every(drained),
      },
      billTarget("A million through an outage, in batches", recoveries),
    ],
  };
}
