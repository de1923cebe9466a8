import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { DynamoDBClient, GetItemCommand, PutItemCommand } from "@aws-sdk/client-dynamodb";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { marshall } from "@aws-sdk/util-dynamodb";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createAwsClients } from "../../functions/aws/clients.ts";
import { AwsHttp } from "../../functions/aws/http.ts";
import { FORMAT_VERSION } from "../../functions/config/version.ts";
import { readSecret } from "../../functions/secrets/cached-secret.ts";
import { decodeItem, encodeItem } from "../../functions/store/items.ts";
import { listen } from "../../local/listen.ts";

const credentials = { accessKeyId: "AKIDTEST", secretAccessKey: "secret", sessionToken: "to/ken+=" };
const get = (pk = "ação") => ({
  operation: "GetItem",
  input: { TableName: "table", Key: { pk: { S: pk } } },
});

/** Answers each request with the next of `answers`, and with `{}` after them. */
async function startService(...answers) {
  const requests = [];
  const { url, close } = await listen(
    createServer(async (request, response) => {
      const { url: path, headers, socket } = request;
      requests.push({ path, headers, socket, body: await text(request) });
      (answers.shift() ?? (() => response.end("{}")))(response);
    }),
  );
  onTestFinished(close);
  const config = { endpoint: url, region: "sa-east-1", credentials };
  const clients = createAwsClients(() => ({ ...config, requestHandler: new AwsHttp(1000, 4) }));
  return { requests, config, clients };
}

function refuse(status, type) {
  return (response) =>
    response.writeHead(status).end(JSON.stringify({ __type: `com.amazonaws#${type}`, message: "no" }));
}

/** The `authorization` header that the SDK's own signer makes for a request as it arrived. */
async function signedBySdk(client, { path, headers, body }) {
  const names = /SignedHeaders=([^,]+)/.exec(headers.authorization)[1].split(";");
  const time = headers["x-amz-date"].replace(/(....)(..)(..T..)(..)(..)/, "$1-$2-$3:$4:$5");
  const signed = await (await client.config.signer()).sign(
    {
      method: "POST",
      path,
      query: {},
      body,
      headers: Object.fromEntries(names.map((name) => [name, headers[name]])),
    },
    { signingDate: new Date(time), unsignableHeaders: new Set(["x-amz-content-sha256"]) },
  );
  return signed.headers.authorization;
}

const getSecret = () => ({
  operation: "GetSecretValue",
  input: { SecretId: "a", VersionStage: "AWSCURRENT" },
});

it.each([
  ["dynamodb", get(), DynamoDBClient, GetItemCommand],
  ["secrets", getSecret(), SecretsManagerClient, GetSecretValueCommand],
])(
  "a request to %s is what the SDK's own client sends, validly signed",
  async (service, command, Client, Command) => {
    const { requests, config, clients } = await startService();
    await clients[service].send(command);
    await new Client(config).send(new Command(command.input));
    const [ours, theirs] = requests;
    expect(JSON.parse(ours.body)).toEqual(JSON.parse(theirs.body));
    expect(ours.path).toBe(theirs.path);
    for (const header of ["host", "content-type", "x-amz-target", "x-amz-security-token"])
      expect(ours.headers[header]).toBe(theirs.headers[header]);
    expect(ours.headers.authorization).toBe(await signedBySdk(new Client(config), ours));
  },
);

it("a secret's time is read as the SDK reads it", async () => {
  const answer = (response) => response.end('{"CreatedDate":1700000000.5}');
  const { config, clients } = await startService(answer, answer);
  const { CreatedDate } = await new SecretsManagerClient(config).send(
    new GetSecretValueCommand({ SecretId: "a" }),
  );
  const { createdAt } = await readSecret(clients.secrets, "a");
  expect([createdAt, CreatedDate.getTime()]).toEqual([1_700_000_000_500, 1_700_000_000_500]);
});

describe("the AWS clients", () => {
  it("find the regional endpoints over https", async () => {
    const hosts = [];
    const handle = async ({ protocol, headers }) => {
      hosts.push(`${protocol}//${headers.host}`);
      return { response: { statusCode: 200, headers: {}, body: Buffer.from("{}") } };
    };
    const clients = createAwsClients(() => ({
      region: "sa-east-1",
      credentials,
      requestHandler: { handle },
    }));
    await clients.dynamodb.send(get());
    await clients.secrets.send(getSecret());
    expect(hosts).toEqual([
      "https://dynamodb.sa-east-1.amazonaws.com",
      "https://secretsmanager.sa-east-1.amazonaws.com",
    ]);
  });

  it.each([
    [{ useFipsEndpoint: true }, "dynamodb-fips.us-east-1.amazonaws.com"],
    [{ region: "cn-north-1" }, "dynamodb.cn-north-1.amazonaws.com.cn"],
    [
      { credentials: { ...credentials, accountId: "111122223333" } },
      "111122223333.ddb.us-east-1.amazonaws.com",
    ],
  ])("leave DynamoDB's endpoint to the SDK's rules: %j", async (config, host) => {
    const handle = async ({ hostname }) => ({
      response: { statusCode: 200, headers: {}, body: Buffer.from(JSON.stringify({ hostname })) },
    });
    const clients = createAwsClients(() => ({
      region: "us-east-1",
      credentials,
      requestHandler: { handle },
      ...config,
    }));
    expect(await clients.dynamodb.send(get())).toEqual({ hostname: host });
  });

  it("write and read bytes as the untouched SDK does", async () => {
    const { requests, config, clients } = await startService();
    const item = {
      pk: "a",
      sk: "b",
      data: Buffer.from([9, 0, 255, 128]).subarray(1),
      empty: Buffer.alloc(0),
    };
    await clients.dynamodb.send({
      operation: "PutItem",
      input: { TableName: "table", Item: encodeItem(item) },
    });
    const Item = marshall({ ...item, v: FORMAT_VERSION });
    await new DynamoDBClient(config).send(new PutItemCommand({ TableName: "table", Item }));
    const [ours, theirs] = requests.map(({ body }) => JSON.parse(body));
    expect(ours).toEqual(theirs);
    expect(decodeItem(theirs.Item)).toEqual(item);
  });

  it.each([
    ["throttling", refuse(400, "ProvisionedThroughputExceededException")],
    ["a server error", refuse(500, "InternalServerError")],
    ["a proxy's error page", (response) => response.writeHead(502).end("<html>")],
    ["a reset connection", (response) => response.destroy()],
    ["silence", () => {}],
    ["a body that stalls", (response) => response.writeHead(200, { "content-length": 9 }).write("{")],
    ["a body that is cut off", (response) => response.write("{", () => response.destroy())],
  ])("try again after %s", async (_name, answer) => {
    const { requests, clients } = await startService(answer, (response) => response.end('{"Item":{}}'));
    expect((await clients.dynamodb.send(get())).Item).toEqual({});
    expect(requests).toHaveLength(2);
  });

  it("open a new socket after a long pause, in which a frozen process would miss a close", async () => {
    const { requests, clients } = await startService();
    await clients.dynamodb.send(get());
    await clients.dynamodb.send(get());
    vi.setSystemTime(Date.now() + 5 * 60_000);
    onTestFinished(() => void vi.useRealTimers());
    await clients.dynamodb.send(get());
    const [first, second, third] = requests.map(({ socket }) => socket);
    expect([second === first, third === first]).toEqual([true, false]);
  });

  it("spend one try, not all three, on a pool of sockets that have died", async () => {
    const { requests, clients } = await startService();
    await Promise.all([1, 2, 3, 4].map(() => clients.dynamodb.send(get())));
    for (const { socket } of requests) socket.removeAllListeners("data").on("data", () => socket.destroy());
    await expect(clients.dynamodb.send(get())).resolves.toBeDefined();
  });

  it("try every call again, however many fail at once", async () => {
    const seen = new Set();
    const handle = async ({ body }) => {
      const statusCode = seen.has(body) ? 200 : 500;
      seen.add(body);
      return { response: { statusCode, headers: {}, body: Buffer.from("{}") } };
    };
    const clients = createAwsClients(() => ({
      region: "sa-east-1",
      credentials,
      requestHandler: { handle },
    }));
    const calls = await Promise.allSettled(
      Array.from({ length: 64 }, (_, index) => clients.dynamodb.send(get(String(index)))),
    );
    expect(calls.filter(({ status }) => status === "rejected")).toEqual([]);
  });

  it("give up after three tries", async () => {
    const { requests, clients } = await startService(...Array(4).fill(refuse(500, "InternalServerError")));
    await expect(clients.dynamodb.send(get())).rejects.toMatchObject({ name: "InternalServerError" });
    expect(requests).toHaveLength(3);
  });

  it("name a failed condition and do not repeat it", async () => {
    const { requests, clients } = await startService(refuse(400, "ConditionalCheckFailedException"));
    const refusal = { name: "ConditionalCheckFailedException", message: "no" };
    await expect(clients.dynamodb.send(get())).rejects.toMatchObject(refusal);
    expect(requests).toHaveLength(1);
  });
});
