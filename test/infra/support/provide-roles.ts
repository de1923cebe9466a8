import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";

const SOURCES = ["infra", "test/infra/support"]
  .flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`))
  .concat("functions/store/schema.ts", "package-lock.json");

/** Gives every test the functions' synthesised roles. Loading CDK takes seconds, so they are kept between runs. */
export default async function provideRoles(project) {
  const file = `.cache/roles-${hash("sha256", SOURCES.map((path) => readFileSync(path)).join())}.json`;
  if (!existsSync(file)) {
    const { synth } = await import("./synth.ts");
    const { Secret } = await import("aws-cdk-lib/aws-secretsmanager");
    const usual = synth({ alarmEmail: "ops@example.com" }).functions;
    const withOptions = synth((scope) => ({
      archive: true,
      awsDestinations: true,
      fifoIngest: true,
      egressProxy: { url: "http://proxy.example.com:3128", login: new Secret(scope, "ProxyLogin") },
    })).functions;
    mkdirSync(".cache", { recursive: true });
    writeFileSync(`${file}.${process.pid}`, JSON.stringify({ usual, withOptions }));
    renameSync(`${file}.${process.pid}`, file);
  }
  const { usual, withOptions } = JSON.parse(readFileSync(file, "utf8"));
  project.provide("deployedFunctions", usual);
  project.provide("deployedWithOptions", withOptions);
}
