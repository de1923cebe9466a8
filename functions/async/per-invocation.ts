import { getOrMake } from "../model/get-or-make.ts";

/** A value made once for each invocation and key, on first use. `call` is the invocation's context. */
export function perInvocation<T>(): (call: object, key: string, make: () => T) => T {
  const made = new WeakMap<object, Map<string, T>>();
  return (call, key, make) => {
    const values = getOrMake(made, call, () => new Map());
    return getOrMake(values, key, make);
  };
}
