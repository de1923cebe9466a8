import { getOrMake } from "../model/get-or-make.ts";

/** An invocation's context. Its configuration is read once, so that stands for the process. */
interface InProcess {
  config: object;
}

export interface PerProcess<T> {
  (call: InProcess): T;
  forget(call: InProcess): void;
}

/** A value made once for each Lambda process, on first use. Tests and local runs have many of those in one of Node's. */
export function perProcess<T>(make: () => T): PerProcess<T> {
  const made = new WeakMap<object, T>();
  const valueFor = ({ config }: InProcess): T => getOrMake(made, config, make);
  return Object.assign(valueFor, { forget: ({ config }: InProcess) => void made.delete(config) });
}
