export const ACCOUNT = "111122223333";
export const REGION = "us-east-1";

const arn = (service, resource) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

/** What `Ref` and `Fn::GetAtt` give for each type. A resource is named after its logical id unless it names itself. */
const ATTRIBUTES = {
  "AWS::DynamoDB::Table": (name) => ({
    Ref: name,
    Arn: arn("dynamodb", `table/${name}`),
    StreamArn: arn("dynamodb", `table/${name}/stream/2026-05-05T13:00:00.000`),
  }),
  "AWS::S3::Bucket": (name) => ({ Ref: name, Arn: `arn:aws:s3:::${name}` }),
  "AWS::SQS::Queue": (name) => ({
    Ref: `https://sqs.${REGION}.amazonaws.com/${ACCOUNT}/${name}`,
    Arn: arn("sqs", name),
    QueueName: name,
  }),
  "AWS::SecretsManager::Secret": (name) => ({ Ref: arn("secretsmanager", `secret:${name}-AbCdEf`) }),
  "AWS::Scheduler::ScheduleGroup": (name) => ({ Ref: name, Arn: arn("scheduler", `schedule-group/${name}`) }),
  "AWS::IAM::Role": (name) => ({ Ref: name, Arn: `arn:aws:iam::${ACCOUNT}:role/${name}` }),
  "AWS::Lambda::Function": (name) => ({ Ref: name, Arn: arn("lambda", `function:${name}`) }),
  "AWS::KMS::Key": (name) => ({ Ref: name, Arn: arn("kms", `key/${name}`) }),
  "AWS::SNS::Topic": (name) => ({ Ref: arn("sns", name) }),
  "AWS::Logs::LogGroup": (name) => ({ Ref: name, Arn: arn("logs", `log-group:${name}:*`) }),
};

const PSEUDO = { "AWS::Partition": "aws", "AWS::Region": REGION, "AWS::AccountId": ACCOUNT };

/** A template as CloudFormation would fill it in. Each resource has its `id`, `Ref` and `Arn` beside `Properties`. */
export function resolveTemplate({ Resources, Outputs = {} }, namePrefix = "") {
  function attributesOf(id) {
    const { Type, Properties } = Resources[id] ?? {};
    return ATTRIBUTES[Type]?.(Properties?.Name ?? namePrefix + id) ?? { Ref: id };
  }
  function resolve(value) {
    if (Array.isArray(value)) return value.map(resolve);
    if (typeof value !== "object" || value === null) return value;
    const { Ref, "Fn::GetAtt": attribute, "Fn::Join": join } = value;
    if (Ref) return PSEUDO[Ref] ?? attributesOf(Ref).Ref;
    if (attribute) return attributesOf(attribute[0])[attribute[1]] ?? attribute.join(".");
    if (join) return resolve(join[1]).join(join[0]);
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, resolve(inner)]));
  }
  const resources = Object.entries(Resources).map(([id, resource]) => ({
    id,
    ...attributesOf(id),
    ...resolve(resource),
  }));
  const all = (type) => resources.filter(({ Type }) => Type === `AWS::${type}`);
  const statementsOf = (roleArn) => {
    const role = all("IAM::Role").find(({ Arn }) => Arn === roleArn);
    return all("IAM::Policy")
      .filter(({ Properties }) => Properties.Roles.includes(role.Ref))
      .flatMap(({ Properties }) => Properties.PolicyDocument.Statement);
  };
  const functions = all("Lambda::Function")
    .filter(({ Properties }) => Properties.Description?.startsWith("Reknock "))
    .map((lambda) => [
      lambda.Properties.Description.slice("Reknock ".length),
      {
        ...lambda,
        env: lambda.Properties.Environment.Variables,
        statements: statementsOf(lambda.Properties.Role),
      },
    ]);
  return {
    resources,
    outputs: Object.values(resolve(Outputs)),
    all,
    /** The only resource of a type whose logical id has this in it. */
    one(type, idPart = "") {
      const found = all(type).filter(({ id }) => new RegExp(idPart).test(id));
      if (found.length !== 1) throw new Error(`${found.length} resources match ${type} ${idPart}`);
      return found[0];
    },
    statementsOf,
    /** By name: api, worker, ingest, sweeper, and archiver if there is one. */
    functions: Object.fromEntries(functions),
  };
}
