import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, Stack, Validations } from "aws-cdk-lib";
import { AwsSolutionsChecks } from "cdk-nag";
import { Reknock } from "../../../infra/index.ts";
import { resolveTemplate } from "./resolve.ts";

const { context } = JSON.parse(readFileSync(new URL("../../../cdk.json", import.meta.url), "utf8"));

/**
 * Synthesises one Reknock and resolves its template. `props` may be a function of the stack, and `extend` adds to
 * the app afterwards. With `validate`, a finding of cdk-nag or of CDK's template rules is thrown.
 */
export function synth(props = {}, { extend = undefined, validate = false, namePrefix = "" } = {}) {
  const outdir = mkdtempSync(join(tmpdir(), "reknock-synth-"));
  try {
    const app = new App({
      outdir,
      context: { ...context, "aws:cdk:disable-asset-staging": true },
      builtinCloudFormationValidation: validate,
    });
    const stack = new Stack(app, "Reknock");
    const reknock = new Reknock(stack, "Webhooks", typeof props === "function" ? props(stack) : props);
    extend?.(reknock, stack, app);
    if (validate) Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
    const assembly = app.synth();
    const { template } = assembly.getStackByName("Reknock");
    const { files } = JSON.parse(readFileSync(join(outdir, "Reknock.assets.json"), "utf8"));
    const messages = assembly.stacks.flatMap((each) => each.messages);
    const messagesAt = (wanted) =>
      messages.filter(({ level }) => level === wanted).map(({ entry }) => entry.data);
    return {
      ...resolveTemplate(template, namePrefix),
      template,
      templates: Object.fromEntries(assembly.stacks.map((each) => [each.stackName, each.template])),
      warnings: messagesAt("warning"),
      notes: messagesAt("info"),
      /** The folder that CDK would zip for a function. */
      assetOf: ({ Properties }) => files[Properties.Code.S3Key.replace(".zip", "")].source.path,
    };
  } finally {
    rmSync(outdir, { recursive: true, force: true });
  }
}
