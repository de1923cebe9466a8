import { runUnsafeSimulation } from "@cloud-copilot/iam-simulate";
import { localEnvironment, PROXY_LOGIN_SECRET } from "../../../local/deployment.ts";
import { StandIns } from "../../../local/stand-ins/index.ts";
import { LOCAL_SENDER_ROLE_ARN } from "../../../local/stand-ins/sts.ts";
import { writeOf } from "../../../local/statements.ts";
import { ACCOUNT, REGION } from "./resolve.ts";

// The instance names no resource, and locally it is spelt like the schedule group.
const { REKNOCK_INSTANCE: _, ...LOCAL } = localEnvironment(new StandIns(Date), "", {});

/** A request by a role that has these statements, in the form that iam-simulate takes. */
export function simulationOf(statements, action, resource, contextVariables = {}) {
  return {
    identityPolicies: [{ name: "role", policy: { Version: "2012-10-17", Statement: statements } }],
    serviceControlPolicies: [],
    resourceControlPolicies: [],
    request: {
      principal: `arn:aws:iam::${ACCOUNT}:role/under-test`,
      action,
      resource: { resource, accountId: ACCOUNT },
      contextVariables,
    },
  };
}

const verdicts = new WeakMap();

/** IAM's verdict, by an evaluator that is not ours. It is kept, since tests make the same call thousands of times. */
export function allows(statements, ...request) {
  const known = verdicts.get(statements) ?? new Map();
  const name = JSON.stringify(request);
  if (!known.has(name)) known.set(name, runUnsafeSimulation(simulationOf(statements, ...request), {}));
  verdicts.set(statements, known);
  return known.get(name) === "Allowed";
}

/** What a call needs, as `[action, resource, context]`. A local name stands for what the same variable holds deployed. */
function needsOf({ from, service, operation, input, path, headers }, env) {
  const deployed = (local) => env[Object.entries(LOCAL).find(([, value]) => value === local)?.[0]] ?? local;
  const arn = (resource) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
  const action = `${service}:${operation}`;
  switch (service) {
    case "dynamodb":
      if (input.Statements) {
        const actions = input.Statements.map((one) => (writeOf(one).read ? "Update" : "Insert"));
        return actions.map((name) => [`dynamodb:PartiQL${name}`, arn(`table/${env.REKNOCK_TABLE}`)]);
      }
      return [
        [
          action,
          arn(`table/${env.REKNOCK_TABLE}${input.IndexName ? `/index/${input.IndexName}` : ""}`),
          // Only the archiver's role looks at keys, and a verdict for each key of every other call would be slow.
          from === "archiver" && input.Item ? { "dynamodb:LeadingKeys": [input.Item.pk.S] } : {},
        ],
      ];
    case "s3": {
      const object = `arn:aws:s3:::${JSON.parse(env.REKNOCK_ARCHIVE).bucket}${decodeURIComponent(path).replace(/^\/[^/]+/, "")}`;
      const condition = headers["if-none-match"];
      return [[action.replace("Head", "Get"), object, condition ? { "s3:if-none-match": condition } : {}]];
    }
    case "sqs":
      return [[action.replace(/Batch$/, ""), arn(deployed(input.QueueUrl).split("/").at(-1))]];
    case "secretsmanager":
      return input.SecretId === PROXY_LOGIN_SECRET
        ? [[action, JSON.parse(env.REKNOCK_SETTINGS).egressProxy?.loginSecret ?? arn("secret:none")]]
        : [[action, deployed(input.SecretId)]];
    // Every other call to STS or a target must be signed with a session, and needs nothing of the function's role.
    case "sts":
    case "target":
      if (headers["x-amz-security-token"]) return [];
      return input.RoleArn === LOCAL_SENDER_ROLE_ARN
        ? [[action, JSON.parse(env.REKNOCK_SETTINGS).awsDestinations.senderRoleArn]]
        : [[action, input.RoleArn ?? "*"]];
    case "scheduler":
      return [
        [action, arn(`schedule/${deployed(input.GroupName)}/${path.split("/").at(-1)}`)],
        [
          "iam:PassRole",
          deployed(input.Target.RoleArn),
          { "iam:PassedToService": "scheduler.amazonaws.com" },
        ],
      ];
    default:
      throw new Error(`No rule for calls to ${service}`);
  }
}

/** A line for each permission that a function's call needs and its role lacks. */
export function refusalsOf(call, { env, statements }) {
  return needsOf(call, env)
    .filter((need) => !allows(statements, ...need))
    .map(([action, resource]) => `${call.from}: ${action} on ${resource}`);
}
