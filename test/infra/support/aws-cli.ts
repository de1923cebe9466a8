import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { TIMEOUT_SECONDS } from "../../../functions/config/timeouts.ts";
import { listen } from "../../../local/listen.ts";
import { ADMIN_TOKEN } from "../../support/api.ts";
import { blockUnder, projectFolder, runBlock } from "../../support/docs.ts";

const FORWARDER = `#!/usr/bin/env node
import { text } from "node:stream/consumers";
const words = process.argv.slice(2);
for (const [index, word] of words.entries()) if (word.endsWith(":///dev/stdin")) words[index] = await text(process.stdin);
const answer = await fetch(process.env.AWS_ENDPOINT_URL, { method: "POST", body: JSON.stringify(words) });
(answer.ok ? console.log : console.error)(await answer.text());
process.exitCode = answer.ok ? 0 : 1;
`;

/** What the docs' `aws` commands mean for a local deployment. Each gets a function that reads an option. */
function commandsFor({ env, standIns, functions, logs }, outputKeys) {
  const outputs = {
    AdminTokenSecretArn: env.REKNOCK_ADMIN_TOKEN_SECRET,
    EncryptionKeySecretArn: env.REKNOCK_ENCRYPTION_KEY_SECRET,
    IngestQueueUrl: standIns.queues.ingest.url,
    TableName: env.REKNOCK_TABLE,
    SweeperName: "sweeper",
    LogGroupName: "logs",
  };
  return {
    "cloudformation describe-stacks"(option) {
      const [, name] = /contains\(OutputKey, '(\w+)'\)/.exec(option("query"));
      return outputKeys
        .filter((key) => key.includes(name))
        .map(() => outputs[name])
        .join("\t");
    },
    "secretsmanager get-secret-value": (option) =>
      standIns.secrets.get({ SecretId: option("secret-id") }).SecretString,
    "secretsmanager put-secret-value": (option) =>
      standIns.secrets.put(option("secret-id"), option("secret-string")),
    "sqs send-message": (option) =>
      Object.values(standIns.queues)
        .find(({ url }) => url === option("queue-url"))
        .send(option("message-body")).id,
    async "lambda invoke"(option) {
      const name = option("function-name");
      if (Number(option("cli-read-timeout") ?? 60) <= TIMEOUT_SECONDS[name])
        throw new Error("aws would give up before the function does, and invoke it again");
      return JSON.stringify(await functions[name](JSON.parse(option("payload") ?? "{}")));
    },
    "logs filter-log-events"(option) {
      const [, field, value] = /^\{ \$\.(\w+) = "(\w+)" \}$/.exec(option("filter-pattern"));
      return JSON.stringify(logs.filter((line) => line[field] === value));
    },
  };
}

/** Returns `run(block, replace)`, for a shell in which `aws` and `reknock` reach this local deployment. */
export async function shellFor(reknock, outputKeys, moreCommands = {}) {
  const commands = { ...commandsFor(reknock, outputKeys), ...moreCommands };
  const server = createServer(async (request, response) => {
    const words = await json(request);
    const option = (name) =>
      words.includes(`--${name}`) ? words[words.indexOf(`--${name}`) + 1] : undefined;
    try {
      response.end(await commands[`${words[0]} ${words[1]}`](option));
    } catch (error) {
      response.writeHead(400).end(`aws ${words.join(" ")}: ${error}`);
    }
  });
  const { url, close } = await listen(server);
  onTestFinished(close);
  const cwd = projectFolder([]);
  // Node takes a file in node_modules for CommonJS unless its own package says otherwise.
  writeFileSync(join(cwd, "node_modules/.bin/package.json"), '{"type":"module"}');
  writeFileSync(join(cwd, "node_modules/.bin/aws"), FORWARDER, { mode: 0o755 });
  const env = { AWS_ENDPOINT_URL: url, REKNOCK_URL: reknock.url, REKNOCK_TOKEN: ADMIN_TOKEN };
  return (block, replace = {}) =>
    runBlock([blockUnder("docs/deploying.md", "Outputs"), block], { cwd, env, replace });
}
