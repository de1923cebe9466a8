/** A value made once for each invocation and key, on first use. `call` is the invocation's context. */
export function perInvocation<T>(): (call: object, key: string, make: () => T) => T {
  const made = new WeakMap<object, Map<string, T>>();
  return (call, key, make) => {
    const values = made.get(call) ?? new Map<string, T>();
    made.set(call, values);
    const value = values.get(key) ?? make();
    values.set(key, value);
    return value;
  };
}
