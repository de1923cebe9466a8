import { WAYS } from "../desk/questions.ts";
import { type DeskSurvey, surveyDesk } from "../desk/survey.ts";
import { findChromium } from "../harness/browser.ts";
import { using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { mb, number, type Report, ratio, seconds } from "../report.ts";

const SIZES = [10_000, 100_000] as const;
const MOST_GROWTH = 1.25;

export async function desk(receiver: Receiver): Promise<Report> {
  const launch = await findChromium();
  if (!launch) return { tables: [], targets: [] };
  const [small, large] = await using(
    launch(),
    async (browser): Promise<[DeskSurvey, DeskSurvey]> => [
      await surveyDesk(receiver, browser, SIZES[0]),
      await surveyDesk(receiver, browser, SIZES[1]),
    ],
  );
  const growth = large.cancellation.peakMb / small.cancellation.peakMb;
  return {
    tables: [
      {
        id: "desk",
        title: "The support desk",
        head: ["", "Webhooks", ...WAYS, "Read units, API"],
        rows: small.answers.flatMap((answer, index) =>
          [answer, large.answers[index] ?? answer].map(({ question, ms, readUnits }, size) => [
            size === 0 ? question : "",
            number(SIZES[size] ?? 0),
            ...ms.map((value) => `${number(value / 1000, 2)} s`),
            number(readUnits),
          ]),
        ),
      },
      {
        id: "desk-cancel",
        title: "Cancelling them all",
        head: ["Webhooks", "Time", "Read units each", "Write units each", "The worker's peak memory"],
        rows: [small, large].map(({ cancellation: { ms, readUnits, writeUnits, peakMb } }, size) => {
          const count = SIZES[size] ?? 0;
          return [
            number(count),
            seconds(ms),
            number(readUnits / count, 1),
            number(writeUnits / count, 1),
            mb(peakMb),
          ];
        }),
      },
    ],
    targets: [
      {
        measure: "The worker's memory, cancelling 100,000 against 10,000",
        wanted: `at most ${MOST_GROWTH}×`,
        measured: ratio(growth),
        met: growth <= MOST_GROWTH,
      },
    ],
  };
}
