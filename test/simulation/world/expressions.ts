import { ServiceError } from "../../../local/stand-ins/service-error.ts";

// The forms of expression that functions/store writes. Any other is refused, never guessed at.

export function scalarOf(value) {
  return value?.N === undefined ? (value?.S ?? value?.BOOL) : Number(value.N);
}

const COMPARISONS = {
  "=": (a, b) => a === b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

export function nameOf(word, input) {
  return word[0] === "#" ? input.ExpressionAttributeNames[word] : word;
}

function operand(word, item, input) {
  return word[0] === ":" ? input.ExpressionAttributeValues[word] : item?.[nameOf(word, input)];
}

function compileClause(text) {
  const [, absent, attribute] = /^attribute_(not_)?exists\((#?\w+)\)$/.exec(text) ?? [];
  if (attribute) return (item, input) => (operand(attribute, item, input) === undefined) === Boolean(absent);
  const [, left, sign, right] = /^([#:]?\w+) ([<>]?=|[<>]) ([#:]?\w+)$/.exec(text) ?? [];
  if (!sign) throw new Error(`The simulated DynamoDB does not know the clause: ${text}`);
  return (item, input) => {
    const a = scalarOf(operand(left, item, input));
    const b = scalarOf(operand(right, item, input));
    return a !== undefined && typeof a === typeof b && COMPARISONS[sign](a, b);
  };
}

const compiled = new Map();

export function holds(expression, item, input) {
  if (!expression) return true;
  if (!compiled.has(expression)) {
    const plain = expression.replace(/(\S+) BETWEEN (\S+) AND (\S+)/, "$1 >= $2 AND $1 <= $3");
    compiled.set(
      expression,
      plain.split(" OR ").map((all) => all.split(" AND ").map(compileClause)),
    );
  }
  return compiled.get(expression).some((all) => all.every((clause) => clause(item, input)));
}

/** The attributes that an update sets. */
export function assignments(item, input) {
  const changes = input.UpdateExpression.replace(/^SET /, "").split(", ");
  return Object.fromEntries(
    changes.map((change) => {
      const [, target, first, second] = /^(#?\w+) = ([#:]?\w+)(?: \+ ([#:]?\w+))?$/.exec(change) ?? [];
      if (!target) throw new Error(`The simulated DynamoDB does not know the update: ${change}`);
      const terms = (second ? [first, second] : [first]).map((word) => operand(word, item, input));
      if (terms.includes(undefined)) throw new ServiceError("ValidationException", "No such attribute");
      const value = second ? { N: String(scalarOf(terms[0]) + scalarOf(terms[1])) } : terms[0];
      return [nameOf(target, input), value];
    }),
  );
}
