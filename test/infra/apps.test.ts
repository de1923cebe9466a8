import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../local/listen.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { ROOT, runProgram } from "../support/docs.ts";
import { resolveTemplate } from "./support/resolve.ts";

/** The real `cdk synth`. All of AWS is a local server that refuses the made-up credentials. */
async function cdkSynth(folder, stackName, flags = []) {
  let refused = 0;
  const aws = await listen(
    createServer((_request, response) => {
      refused++;
      response.writeHead(403).end();
    }),
  );
  onTestFinished(aws.close);
  const output = temporaryFolder();
  // `npm test` has built already, and other tests are reading the bundles.
  const { code, stderr } = await runProgram(
    join(ROOT, "node_modules/.bin/cdk"),
    ["synth", "--quiet", "--build", "true", "--output", output, ...flags],
    {
      cwd: join(ROOT, folder),
      env: { AWS_ENDPOINT_URL: aws.url, AWS_PROFILE: undefined, CDK_HOME: output, CDK_DOCKER: "false" },
    },
  );
  expect(code, stderr).toBe(0);
  // The CLI asks whose credentials these are. If it did not ask here, it asked somewhere else.
  expect(refused).toBeGreaterThan(0);
  return resolveTemplate(JSON.parse(readFileSync(join(output, `${stackName}.template.json`), "utf8")));
}

test("a clone synthesises with no Docker and no account, under cdk-nag and CDK's template rules", async () => {
  expect(Object.keys((await cdkSynth(".", "Reknock")).functions)).toHaveLength(4);
});

test("the example app synthesises from the built package", async () => {
  const stack = await cdkSynth("examples/cdk-app", "Platform");
  expect(stack.functions.api.env.REKNOCK_SETTINGS).toContain("Example Pay");
});

/** Runs the script with `npx` and `node` replaced. The step whose words include `at` does `what` instead of succeeding. */
async function deployCheck(at = "nothing", what = "exit 1") {
  const bin = temporaryFolder();
  const record = join(bin, "record");
  const standIn = `#!/bin/sh\necho "$*" >> "${record}"\ncase "$*" in *"${at}"*) ${what};; esac\n`;
  for (const name of ["npx", "node"]) writeFileSync(join(bin, name), standIn, { mode: 0o755 });
  const result = await runProgram(join(ROOT, "scripts/deploy-check.sh"), [], {
    env: { PATH: bin + delimiter + process.env.PATH },
  });
  const lines = readFileSync(record, "utf8").trim().split("\n");
  const stacks = new Set(lines.map((line) => /ReknockCheck-[\d-]+/.exec(line)?.[0]));
  return { ...result, lines, stacks, steps: lines.map((line) => line.split(" ")[1]).join(" ") };
}

test("the deploy check deploys, checks and destroys one stack of its own, which retains nothing", async () => {
  const { code, lines, steps, stacks } = await deployCheck();
  expect([code, steps, stacks.size]).toEqual([0, "synth deploy doctor destroy", 1]);
  const [, app, context] = /--app (.*) --context (\S+)/.exec(lines[0]);
  const stack = await cdkSynth(".", [...stacks][0], ["--app", app, "--context", context]);
  expect(stack.one("DynamoDB::Table").DeletionPolicy).toBe("Delete");
  expect(stack.resources.filter(({ DeletionPolicy }) => DeletionPolicy?.startsWith("Retain"))).toEqual([]);
});

test.each([
  ["cdk synth", "exit 1", "synth"],
  ["cdk deploy", "exit 1", "synth deploy destroy"],
  ["doctor", "exit 1", "synth deploy doctor destroy"],
  ["doctor", "kill -TERM $PPID", "synth deploy doctor destroy"],
])("the deploy check fails, and destroys what it made, when %s does `%s`", async (at, what, expected) => {
  const { code, steps } = await deployCheck(at, what);
  expect(code).not.toBe(0);
  expect(steps).toBe(expected);
});

test("the deploy check names a stack that it could not destroy", async () => {
  const { code, stderr } = await deployCheck("cdk destroy");
  expect(code).toBe(1);
  expect(stderr).toMatch(/ReknockCheck-[\d-]+ is still there/);
});
