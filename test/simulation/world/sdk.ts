import { ServiceError } from "../../../local/stand-ins/service-error.ts";

// Two ways from the product's `client.send(command)` to the simulated network. The real SDK takes most of a
// run's time, so most runs go round it; a test shows that a seed does exactly the same either way.

const MAX_TRIES = 3;
const NOT_RETRIED = /^(ConditionalCheckFailed|Conflict|Validation|ResourceNotFound)Exception$/;

const operationOf = (command) => command.operation ?? command.constructor.name.replace(/Command$/, "");

/** `open(operation)` begins a call, and returns the function that makes each try of it. */
export async function sendDirectly(open, command) {
  const tryOnce = open(operationOf(command));
  for (let tries = 1; ; tries++) {
    const { output, error } = await tryOnce(command.input);
    if (!error) return output;
    const name = error.type ?? error.name;
    if (tries === MAX_TRIES || NOT_RETRIED.test(name))
      throw Object.assign(new Error(error.message), { name, $metadata: { httpStatusCode: error.status } });
  }
}

const retryToken = (count) => ({ getRetryCount: () => count, getRetryDelay: () => 0 });

/** For the real clients. The SDK says which errors deserve another try; its sleep becomes the network's delay. */
export const SDK_CONFIG = {
  region: "us-east-1",
  credentials: { accessKeyId: "simulated", secretAccessKey: "simulated" },
  endpoint: "http://127.0.0.1:1",
  retryStrategy: {
    acquireInitialRetryToken: async () => retryToken(0),
    async refreshRetryTokenForRetry(token, { errorType, error }) {
      const tries = token.getRetryCount() + 1;
      if (tries === MAX_TRIES || !["THROTTLING", "TRANSIENT"].includes(errorType)) throw error;
      return retryToken(tries);
    },
    recordSuccess() {},
  },
  requestHandler: {
    async handle({ body, path }, { tryOnce }) {
      const input = JSON.parse(typeof body === "string" ? body : new TextDecoder().decode(body));
      const { output, error } = await tryOnce({ Name: path.split("/")[2], ...input });
      if (error && !(error instanceof ServiceError)) throw error;
      const headers = { "content-type": "application/x-amz-json-1.0" };
      if (error) headers["x-amzn-errortype"] = error.type;
      const text = JSON.stringify(output ?? { __type: error.type, message: error.message });
      return { response: { statusCode: error?.status ?? 200, headers, body: Buffer.from(text) } };
    },
  },
};

export async function sendThroughSdk(open, command, client, timeline) {
  const tryOnNetwork = open(operationOf(command));
  const tryOnce = async (input) => {
    timeline.insideSdk--;
    const result = await tryOnNetwork(input);
    timeline.insideSdk++;
    return result;
  };
  timeline.insideSdk++;
  try {
    return await client.send(command, { tryOnce });
  } finally {
    timeline.insideSdk--;
  }
}
