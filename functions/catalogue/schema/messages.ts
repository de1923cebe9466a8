import type { ErrorObject } from "ajv";
import type { Fault } from "../../model/event-type.ts";
import { pointerSteps } from "../../model/subschemas.ts";

function withArticle(type: string): string {
  return type === "null" ? type : `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`;
}

/** None quotes the value, which may be secret. */
function faultOf({
  instancePath,
  keyword,
  params,
  message = "is not valid",
  propertyName,
}: ErrorObject): Fault {
  const path = pointerSteps(instancePath);
  const unwanted =
    params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName ?? propertyName;
  if (unwanted !== undefined) return { path: [...path, unwanted], message: "is not an allowed field" };
  if ("missingProperty" in params) return { path: [...path, params.missingProperty], message: "is required" };
  switch (keyword) {
    case "type":
      return { path, message: `must be ${[params.type].flat().map(withArticle).join(" or ")}` };
    case "enum":
      return { path, message: `must be one of ${params.allowedValues.join(", ")}` };
    case "false schema":
      return { path, message: "is not allowed" };
    case "not":
      return { path, message: "must not match the schema in not" };
    default:
      return { path, message: message.replace("NOT", "not").slice(0, 300) };
  }
}

/** The last error is the one that decided. If it is of a choice of schemas, the branch that got furthest says more. */
export function faultsOf(errors: ErrorObject[]): [Fault, ...Fault[]] {
  const last = errors.at(-1) as ErrorObject;
  const decisive = faultOf(last);
  if (last.keyword === "contains") return [decisive];
  const furthest = errors
    .slice(0, 1000)
    .map(faultOf)
    .reduce((best, fault) => (fault.path.length > best.path.length ? fault : best));
  const isSame = JSON.stringify(furthest) === JSON.stringify(decisive);
  return isSame || errors.length === 1 ? [decisive] : [furthest, decisive];
}
