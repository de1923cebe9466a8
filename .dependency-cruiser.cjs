/** The folders of `functions/`, top first. Each may import from later rows, and from no other. */
const LAYERS = [
  ["handlers"],
  ["api", "ingest", "archive"],
  ["requests"],
  ["subscriptions", "tenants", "catalogue"],
  ["jobs"],
  ["publish", "polling"],
  ["dispatch", "history"],
  ["endpoints", "events", "destinations"],
  ["store", "timers", "secrets"],
  ["aws", "telemetry"],
  ["config", "network"],
  ["async"],
  ["model"],
];

const inFolders = (folders) => `^functions/(${folders.join("|")})/`;
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

const importsPointDown = LAYERS.flatMap((folders, row) =>
  folders.map((folder) =>
    forbid(
      `${folder}-imports-only-lower-layers`,
      { path: inFolders([folder]) },
      { path: "^functions/", pathNot: inFolders([folder, ...LAYERS.slice(row + 1).flat()]) },
    ),
  ),
);

module.exports = {
  forbidden: [
    ...importsPointDown,
    forbid("every-folder-has-a-layer", { path: "^functions/", pathNot: inFolders(LAYERS.flat()) }, {}),
    forbid("no-cycles", {}, { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } }),
    forbid(
      "model-is-pure",
      { path: "^functions/model/" },
      { pathNot: "^functions/model/", dependencyTypesNot: ["core"] },
    ),
    forbid(
      "lambdas-hold-nothing-local",
      { path: "^functions/" },
      { path: "^(local|cli|client|infra|bench|test)/" },
    ),
  ],
  options: { exclude: "node_modules|^dist/", tsPreCompilationDeps: true },
};
