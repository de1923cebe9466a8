import { ServiceError } from "../../local/stand-ins/service-error.ts";
import { pathOf, SUBSCRIPTIONS } from "../subscriptions/support.ts";
import { startReknock } from "../support/reknock.ts";

export const ROLE = "arn:aws:iam::123456789012:role/webhooks";
export const QUEUE = "arn:aws:sqs:eu-west-1:123456789012:webhooks";
export const BUS = "arn:aws:events:sa-east-1:123456789012:event-bus/webhooks";

/** Each is read as docs/destinations.md tells a consumer to. */
function fromQueue({ Body, MessageAttributes, MessageGroupId }) {
  const { "reknock-headers": others, ...own } = Object.fromEntries(
    Object.entries(MessageAttributes).map(([name, { StringValue }]) => [name, StringValue]),
  );
  const body = own["content-transfer-encoding"] ? Buffer.from(Body, "base64").toString() : Body;
  return { headers: { ...JSON.parse(others), ...own }, body, group: MessageGroupId };
}

const ERRORS = {
  broken: new ServiceError("AccessDeniedException", "No"),
  overloaded: new ServiceError("ThrottlingException", "Rate exceeded"),
};

function awsSide(reknock, type, target_arn) {
  const { customers } = reknock.standIns;
  return {
    fields: { type, target_arn, role_arn: ROLE },
    address: target_arn,
    received: () =>
      customers.arrivals.map((arrival) => (type === "sqs" ? fromQueue(arrival) : arrival.detail)),
    behave: (how) =>
      how === "well" ? customers.errors.delete(target_arn) : customers.errors.set(target_arn, ERRORS[how]),
  };
}

async function httpSide(reknock) {
  const taken = [];
  let status = 200;
  const receiver = await reknock.receiver(({ headers, body }, response) => {
    if (status === 200) taken.push({ headers, body });
    response.writeHead(status).end();
  });
  return {
    fields: { url: receiver.url },
    address: receiver.url,
    received: () => taken,
    behave(how) {
      status = { well: 200, broken: 403, overloaded: 429 }[how];
    },
  };
}

/** A tenant and the far side of one type of destination. `received` has what it took, and `events` that without pings. */
export async function startDestination(type, targetArn = type === "sqs" ? QUEUE : BUS) {
  const reknock = await startReknock({ awsDestinations: true });
  const tenant = await reknock.tenant();
  const side = type === "http" ? await httpSide(reknock) : awsSide(reknock, type, targetArn);
  const create = (fields = {}, as = tenant) => as.post(SUBSCRIPTIONS, { ...side.fields, ...fields });
  return {
    ...side,
    reknock,
    tenant,
    create,
    async subscribe(fields = {}, as = tenant) {
      const { status, body, text } = await create(fields, as);
      if (status !== 201) throw new Error(text);
      return { ...body, path: pathOf(body) };
    },
    events: () => side.received().filter(({ body }) => !body.includes('"ping"')),
    publishOne: async (fields = {}) => tenant.webhook((await tenant.publish(fields)).webhooks[0]),
  };
}
