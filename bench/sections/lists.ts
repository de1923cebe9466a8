import { formatTime, SECOND_MS } from "../../functions/model/time.ts";
import { type Reknock, startReknock } from "../contenders/reknock.ts";
import { difference, Meter } from "../cost/meter.ts";
import { seedBacklog } from "../flow/backlog.ts";
import { publisher } from "../harness/events.ts";
import { timed, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { runCounts } from "../history/count.ts";
import { ms, number, type Report } from "../report.ts";

const [RECENT, HELD, BACKLOG] = [2500, 1500, 50_000];
const MOST_ROWS = 300;

interface Question {
  name: string;
  path: string;
  /** The target that it counts towards. */
  target?: string;
}

interface Answer extends Question {
  scene: string;
  rowsRead: number;
  readUnits: number;
  tookMs: number;
}

const list = (query: string): string => `/v1/webhooks?include_data=false&${query}`;
const NO_DEAD_LETTERS = { name: "No dead letters", path: list("status=failed") };
const USUAL: Question[] = [
  { name: "First page", path: list("") },
  { name: "First page, `include_totals=false`", path: list("include_totals=false") },
  { name: "`/v1/stats`", path: "/v1/stats?" },
];

function emptyPages(now: number): Question[] {
  const target = `Rows read for an empty page, with ${number(RECENT)} recent rows`;
  return [
    { ...NO_DEAD_LETTERS, target: `${target}: by status or time` },
    {
      name: "Nothing since a given time",
      path: list(`created_after=${formatTime(now + SECOND_MS)}`),
      target: `${target}: by status or time`,
    },
    { name: "None of an `event_type`", path: list("event_type=absent"), target: `${target}: by type` },
  ];
}

async function survey(reknock: Reknock, receiver: Receiver): Promise<Answer[]> {
  const meter = new Meter(reknock.cloud);
  const answers: Answer[] = [];
  async function ask(scene: string, tenantKey: string, questions: Question[]): Promise<void> {
    for (const question of questions) {
      const before = meter.read();
      const tookMs = await timed(() => reknock.admin("GET", `${question.path}&tenant_key=${tenantKey}`));
      answers.push({ ...question, ...difference(meter.read(), before), scene, tookMs });
    }
  }
  const url = receiver.endpoint("healthy", "healthy");
  const key = await reknock.subscribe("busy", url);
  const next = publisher("busy", 100);
  await times(RECENT / 100, () => reknock.publish(next()));
  await ask(`${number(RECENT)} just sent`, "busy", [...emptyPages(reknock.cloud.clock.now()), ...USUAL]);

  await reknock.admin("PATCH", `/v1/webhook-subscriptions/${key}?tenant_key=busy`, { status: "DISABLED" });
  await times(HELD / 100, () => reknock.publish(next()));
  const target = `Rows read for no dead letters, with ${number(HELD)} more held`;
  await ask(`${number(HELD)} more held`, "busy", [{ ...NO_DEAD_LETTERS, target }]);

  await seedBacklog(reknock, "behind", url, BACKLOG);
  await reknock.admin("GET", "/v1/webhooks?tenant_key=behind");
  await runCounts(reknock);
  await ask(`A backlog of ${number(BACKLOG)}`, "behind", [
    NO_DEAD_LETTERS,
    ...USUAL,
    { name: "What waits", path: list("status=on_queue") },
    { name: "What waits, `include_totals=false`", path: list("status=on_queue&include_totals=false") },
  ]);
  return answers;
}

export async function lists(receiver: Receiver): Promise<Report> {
  const answers = await using(startReknock(), (reknock) => survey(reknock, receiver));
  return {
    tables: [
      {
        id: "lists",
        title: "Lists of a tenant that is busy or behind",
        head: ["The tenant has", "Asked for", "Rows read", "Read units", "Time"],
        rows: answers.map(({ scene, name, rowsRead, readUnits, tookMs }, index) => [
          scene === answers[index - 1]?.scene ? "" : scene,
          name,
          number(rowsRead),
          number(readUnits),
          ms(tookMs),
        ]),
      },
    ],
    targets: [...new Set(answers.flatMap(({ target }) => target ?? []))].map((measure) => {
      const most = Math.max(...answers.map(({ target, rowsRead }) => (target === measure ? rowsRead : 0)));
      return { measure, wanted: number(MOST_ROWS), measured: number(most), met: most <= MOST_ROWS };
    }),
  };
}
