const HEADERS = { async: { prefer: "respond-async" } };

/** Text that a parse and a stringify would change. */
const dataOf = (id, version) => `{"id": "${id}","amount":${version}.10,"big":12345678901234567890}`;

function send(observer, event, version) {
  const sending = { data: dataOf(event.id, version), askedAt: observer.now, acknowledgedAt: undefined };
  event.sent.push(sending);
  const references = event.reference ? `"references":["${event.reference}"],` : "";
  const key = event.orderingKey ? `"ordering_key":"${event.orderingKey}",` : "";
  const body = `{"tenant_key":"acme",${references}${key}"event_id":"${event.id}","event_type":"${event.type}","event_data":${sending.data}}`;
  return { sending, body };
}

async function byRequest(users, event, via, version) {
  const { observer, world } = users;
  const { sending, body } = send(observer, event, version);
  const lambdas = [];
  const { status, lambda } = await users.insist("POST", "/v1/events", {
    body,
    headers: HEADERS[via],
    lambdas,
  });
  if (status < 300) sending.acknowledgedAt = observer.now;
  if (status >= 500) return;
  const isFirst = event.sent.length === 1 && lambdas.length === 1;
  const expired = observer.eventExpiry.get(event.id) < lambda.startedAt - world.skewMs;
  const isNew = status === 201 || status === 202;
  observer.require(
    isNew || !(isFirst || expired),
    "once",
    `The new event ${event.id} was answered ${status}`,
  );
}

async function inBatch(users, events, version) {
  const sent = events.map((event) => send(users.observer, event, version));
  const body = `{"events":[${sent.map((entry) => entry.body).join()}]}`;
  const lambdas = [];
  for (const event of events) event.batch ??= { events, lambdas };
  const answer = await users.insist("POST", "/v1/events/batch", { body, lambdas });
  for (const [index, { error }] of (answer.body?.results ?? []).entries())
    if (!error) sent[index].sending.acknowledgedAt = users.observer.now;
}

/** Here the acknowledgement is that the message leaves the queue, other than as a dead letter. */
function byQueue({ observer, world }, event, version) {
  const { sending, body } = send(observer, event, version);
  return new Promise((resolve) =>
    world.queues.send("ingest", body, 0, () => {
      if (!observer.setAside.has(body)) sending.acknowledgedAt ??= observer.now;
      else observer.require(event.sent.length > 1, "nothing lost", `${event.id} was refused without cause`);
      resolve();
    }),
  );
}

export function publishEvents(users, events, via, version) {
  if (via === "batch") return inBatch(users, events, version);
  return Promise.all(
    events.map((event) =>
      via === "ingest" ? byQueue(users, event, version) : byRequest(users, event, via, version),
    ),
  );
}
