import { ScanCommand } from "@aws-sdk/client-dynamodb";

export const SUBSCRIPTIONS = "/v1/webhook-subscriptions";

export const pathOf = ({ subscription_key }) => `${SUBSCRIPTIONS}/${subscription_key}`;

export const isPutOf = (prefix) => (call) =>
  call.operation === "PutItem" && call.input.Item.pk.S.startsWith(prefix);

/** The calls since the last reset that change anything, timers included. */
export const writesOf = ({ aws }) =>
  aws.calls.filter(({ operation }) => !/^(Get|BatchGet|Query)/.test(operation));

export const auditsOf = ({ logs }, action = undefined) =>
  logs.filter((line) => line.log === "audit" && (!action || line.action === action));

/** A refusal's fields, each with its message. */
export const faultsOf = ({ status, body }) =>
  status === 400 ? body.errors.map(({ field, message }) => `${field} ${message}`).join("; ") : status;

export async function itemsOf({ dynamodb, env }, prefix = "") {
  const { Items } = await dynamodb.send(new ScanCommand({ TableName: env.REKNOCK_TABLE }));
  return Items.filter(({ pk }) => pk.S.startsWith(prefix));
}
