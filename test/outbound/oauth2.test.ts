import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import {
  freePort,
  HOST,
  inTens,
  materialOf,
  pki,
  startSender,
  startServer,
  startTokenServer,
} from "./servers.ts";

const SECRET = "Zq81:xLw0 aPn4/7TTe+é";
const clientAt = ({ url }, fields = {}) => ({
  tokenUrl: url,
  clientId: "pay ments:1",
  clientSecret: SECRET,
  authMethod: "basic",
  ...fields,
});
const json =
  (status, body, headers = {}) =>
  (_request, response) =>
    void response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
const tokensAt = ({ requests }) => requests.map(({ headers }) => headers.authorization.slice(7));

/** A token server that gives `token1`, `token2` and so on, and an endpoint that takes any. */
async function startBank(fields = { expires_in: 3600 }, tls = undefined) {
  const issue = (request, response) =>
    json(200, { access_token: `token${issuer.requests.length}`, ...fields })(request, response);
  const issuer = await startServer(issue, tls);
  const endpoint = await startServer(undefined, tls);
  const send = startSender();
  const deliver = (more = {}) => send(endpoint.url, { oauth2: clientAt(issuer), ...more });
  return { issuer, issue, endpoint, deliver, clock: send.clock };
}

describe("with oauth2-mock-server", () => {
  test("1,000 deliveries make one token request, and each carries its token", async () => {
    const issuer = await startTokenServer();
    const endpoint = await startServer();
    const send = startSender();
    const oauth2 = clientAt(issuer, { scope: "hooks:write audit", audience: "https://bank.invalid/api" });
    await inTens(1000, () =>
      send(endpoint.url, {
        oauth2: { ...oauth2 },
        headers: { "x-key": "for the endpoint", Authorization: "replaced" },
      }),
    );

    expect(issuer.requests).toHaveLength(1);
    const [{ headers, body, token }] = issuer.requests;
    expect(tokensAt(endpoint)).toEqual(Array(1000).fill(token));
    expect(body).toEqual({
      grant_type: "client_credentials",
      scope: oauth2.scope,
      audience: oauth2.audience,
    });
    expect(atob(headers.authorization.replace("Basic ", ""))).toBe(
      "pay+ments%3A1:Zq81%3AxLw0+aPn4%2F7TTe%2B%C3%A9",
    );
    expect(headers["x-key"]).toBeUndefined();
  });

  test("the body method sends the login in the form alone", async () => {
    const issuer = await startTokenServer();
    const { url } = await startServer();
    expect(await startSender()(url, { oauth2: clientAt(issuer, { authMethod: "body" }) })).toMatchObject({
      status: 200,
    });
    const [{ headers, body }] = issuer.requests;
    expect(body).toEqual({
      grant_type: "client_credentials",
      client_id: "pay ments:1",
      client_secret: SECRET,
    });
    expect(headers.authorization).toBeUndefined();
  });
});

describe("a token's life", () => {
  test.each([
    [3600, 3540],
    ["3600", 3540],
    [30, 27],
    [undefined, 540],
    [null, 540],
    [0, 540],
    ["soon", 540],
  ])("with expires_in %j, it is renewed after %i s", async (expires_in, seconds) => {
    const { endpoint, deliver, clock } = await startBank({ expires_in });
    for (const stepMs of [0, seconds * 1000 - 1, 1]) {
      clock.at += stepMs;
      await deliver();
    }
    expect(tokensAt(endpoint)).toEqual(["token1", "token1", "token2"]);
  });

  test("if an early renewal fails, the old token serves until it expires", async () => {
    const { issuer, endpoint, deliver, clock } = await startBank();
    await deliver();
    issuer.answer = () => 500;
    clock.at += 3599_000;
    expect(await deliver()).toMatchObject({ status: 200 });
    clock.at += 1000;
    expect((await deliver()).failure.code).toBe("oauth2_unavailable");
    expect(tokensAt(endpoint)).toEqual(["token1", "token1"]);
  });

  test("it is never another tenant's, client's or certificate's", async () => {
    const { issuer, endpoint, deliver } = await startBank();
    const others = [
      {},
      { tenantId: "globex" },
      { oauth2: clientAt(issuer, { clientSecret: "guessed" }) },
      { oauth2: clientAt(issuer, { scope: "more" }) },
      { tls: materialOf(pki().acme) },
    ];
    for (const fields of [...others, ...others]) await deliver(fields);
    const own = ["token1", "token2", "token3", "token4", "token5"];
    expect(tokensAt(endpoint)).toEqual([...own, ...own]);
  });
});

describe("after a 401", () => {
  test("a cached token is renewed once for all, and each request is made once more", async () => {
    const { issuer, endpoint, deliver } = await startBank();
    await deliver();
    endpoint.answer = ({ headers }) => (headers.authorization === "Bearer token1" ? 401 : 200);
    const outcomes = await inTens(10, () => deliver());
    expect(outcomes.map(({ status }) => status)).toEqual(Array(10).fill(200));
    expect([issuer.requests.length, endpoint.requests.length]).toEqual([2, 21]);
  });

  test("a token fetched for this attempt is not renewed, and its refusal is named", async () => {
    const { issuer, endpoint, deliver } = await startBank();
    endpoint.answer = () => 401;
    expect(await deliver()).toMatchObject({ status: 401, failure: { code: "oauth2_token_refused" } });
    expect([issuer.requests.length, endpoint.requests.length]).toEqual([1, 1]);
  });

  test("an endpoint that refuses every token does not cause a token request for each attempt", async () => {
    const { issuer, endpoint, deliver, clock } = await startBank();
    endpoint.answer = () => 401;
    const outcomes = await inTens(100, () => deliver());
    expect(new Set(outcomes.map(({ failure }) => failure.code))).toEqual(new Set(["oauth2_token_refused"]));
    expect(issuer.requests).toHaveLength(2);

    endpoint.answer = ({ headers }) => (headers.authorization === "Bearer token3" ? 200 : 401);
    clock.at += 1000;
    expect(await deliver()).toMatchObject({ status: 200 });
  });

  test("a renewal that fails is the attempt's failure", async () => {
    const { issuer, endpoint, deliver } = await startBank();
    await deliver();
    endpoint.answer = issuer.answer = () => 401;
    expect(await deliver()).toMatchObject({ status: undefined, failure: { code: "oauth2_client_refused" } });
  });
});

describe("the token server", () => {
  const quoting = { error: "invalid_client", error_description: `no client has the secret ${SECRET}` };
  test.each([
    ["400", json(400, quoting), "oauth2_client_refused", "HTTP 400, invalid_client"],
    ["401", json(401, { error: SECRET }), "oauth2_client_refused", "(HTTP 401)"],
    ["a refusal in a 200", json(200, quoting), "oauth2_client_refused", "invalid_client"],
    ["410", json(410, ""), "oauth2_unavailable", "HTTP 410"],
    ["503", json(503, quoting), "oauth2_unavailable", "HTTP 503"],
    ["a redirect", json(302, "", { location: "/login" }), "oauth2_unavailable", "not followed"],
    ["a web page", json(200, "<html>"), "oauth2_unavailable", "access_token"],
    ["null", json(200, "null"), "oauth2_unavailable", "access_token"],
    [
      "a token with a line break",
      json(200, { access_token: "a\r\nb" }),
      "oauth2_unavailable",
      "access_token",
    ],
    ["a megabyte", json(200, { access_token: "a".repeat(1e6) }), "oauth2_unavailable", "access_token"],
  ])("answering %s is not taken for the endpoint, and is not quoted", async (_name, answer, code, words) => {
    const { issuer, endpoint, deliver } = await startBank();
    issuer.answer = answer;
    const { status, failure } = await deliver();
    expect({ status, failure }).toEqual({ failure: { code, message: expect.stringContaining(words) } });
    expect([failure.message.includes("Zq81"), endpoint.requests]).toEqual([false, []]);
  });

  test("may answer late, in parts, compressed and with a byte order mark", async () => {
    const { issuer, endpoint, deliver } = await startBank();
    const token = "t".repeat(8000);
    issuer.answer = (_request, response) => {
      response.writeHead(200, { "content-encoding": "gzip" }).flushHeaders();
      setTimeout(() => response.end(gzipSync(`\ufeff${JSON.stringify({ access_token: token })}`)), 100);
    };
    await deliver();
    expect(tokensAt(endpoint)).toEqual([token]);
  });

  test("is asked ever more seldom while it fails, and at least every 8 s", async () => {
    const { issuer, issue, deliver, clock } = await startBank();
    issuer.answer = () => 500;
    const askedAt = [];
    for (let second = 0; second < 30; second++, clock.at += 1000) {
      const before = issuer.requests.length;
      await inTens(20, () => deliver());
      askedAt.push(...Array(issuer.requests.length - before).fill(second));
    }
    expect(askedAt).toEqual([0, 0, 1, 3, 7, 15, 23]);
    issuer.answer = issue;
    clock.at += 1000;
    expect(await deliver()).toMatchObject({ status: 200 });
  });

  test("is left alone for as long as its Retry-After asks", async () => {
    const { issuer, deliver, clock } = await startBank();
    issuer.answer = json(429, "", { "retry-after": "30" });
    await deliver();
    clock.at += 20_000;
    expect(await deliver()).toMatchObject({ status: undefined, failure: { retryAfterMs: 10_000 } });
    expect(issuer.requests).toHaveLength(1);
  });

  test("has only the attempt's time, also for an attempt that joins another's request", async () => {
    const { issuer, issue, deliver } = await startBank();
    issuer.answer = () => undefined;
    expect((await deliver({ timeoutMs: 200 })).failure.code).toBe("oauth2_unavailable");

    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    issuer.answer = (request, response) => released.then(() => issue(request, response));
    const patient = deliver();
    expect((await deliver({ timeoutMs: 50 })).failure.code).toBe("oauth2_unavailable");
    release();
    expect(await patient).toMatchObject({ status: 200 });
  });

  test("gets the endpoint's client certificate, and its refusal of one is named", async () => {
    const { issuer, deliver } = await startBank(undefined, { requestCert: true });
    expect(await deliver({ tls: materialOf(pki().acme) })).toMatchObject({ status: 200 });
    expect(issuer.requests).toMatchObject([{ client: "acme" }]);
    expect((await deliver({ tls: materialOf() })).failure).toMatchObject({
      code: "client_certificate_required",
      message: expect.stringMatching(/^OAuth2 token request: /),
    });
  });

  test("is behind the address guard", async () => {
    const { issuer, deliver } = await startBank(undefined, {});
    const policy = { publicOnly: true, allowedRanges: [] };
    for (const url of [
      issuer.url,
      issuer.url.replace(HOST, "127.0.0.1"),
      issuer.url.replace("https", "http"),
    ]) {
      expect((await deliver({ policy, oauth2: clientAt({ url }) })).failure).toMatchObject({
        code: "blocked_address",
        message: expect.stringMatching(/^OAuth2 token request: Blocked/),
      });
    }
    expect(issuer.connections).toBe(0);
  });

  test("that is not there is not the endpoint's closed port", async () => {
    const { deliver } = await startBank();
    const { failure } = await deliver({ oauth2: clientAt({ url: `http://${HOST}:${await freePort()}/` }) });
    expect(failure).toMatchObject({
      code: "oauth2_unavailable",
      message: expect.stringContaining("refused"),
    });
  });
});

test.each([
  ["whole", (token) => json(500, `got ${token}`)],
  ["with its slashes escaped", (token) => json(401, JSON.stringify({ token }).replaceAll("/", "\\/"))],
  ["percent-encoded", (token) => json(400, encodeURIComponent(token))],
  ["where the excerpt is cut", (token) => json(500, ".".repeat(1005) + token)],
  ["in a redirect", (token) => json(302, "", { location: `/login?auth=${encodeURIComponent(token)}` })],
  ["beside the client's secret", (token) => json(500, `${token} ${SECRET}`)],
])("a token that the endpoint echoes %s is masked", async (_name, echo) => {
  const { endpoint, deliver } = await startBank({ access_token: "Kx93mQ7/vB20pLs+Yh55wRt==" });
  endpoint.answer = (request, response) => echo(request.headers.authorization)(request, response);
  const { failure } = await deliver();
  expect(JSON.stringify(failure)).toContain("***");
  expect(JSON.stringify(failure)).not.toMatch(/Kx93|vB20|Yh55|Zq81|xLw0/);
  expect(failure.responseBody.length).toBeLessThanOrEqual(1024);
});
