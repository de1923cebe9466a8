// A browser that blocks third-party storage throws at a frame that so much as names it. The portal then
// remembers things only until it is reloaded.

type Area = "localStorage" | "sessionStorage";

export function recall(area: Area, name: string): string | undefined {
  try {
    return window[area].getItem(`reknock.${name}`) || undefined;
  } catch {
    return undefined;
  }
}

/** With no `value`, forgets it. */
export function remember(area: Area, name: string, value?: string): void {
  try {
    if (value === undefined) window[area].removeItem(`reknock.${name}`);
    else window[area].setItem(`reknock.${name}`, value);
  } catch {
    // See above.
  }
}

export interface TabStore<T> {
  get(key: string): T | undefined;
  set(key: string, value: T | undefined): void;
}

/** Values that last as long as the tab, through reloads. */
export function tabStore<T>(name: string): TabStore<T> {
  const known = new Map<string, T | undefined>();
  return {
    get(key) {
      if (!known.has(key)) known.set(key, JSON.parse(recall("sessionStorage", `${name}.${key}`) ?? "null"));
      return known.get(key) ?? undefined;
    },
    set(key, value) {
      known.set(key, value);
      remember("sessionStorage", `${name}.${key}`, JSON.stringify(value));
    },
  };
}

/** To this origin's other tabs. It counts as storage. */
export function openChannel(name: string): BroadcastChannel | undefined {
  try {
    return new BroadcastChannel(`reknock.${name}`);
  } catch {
    return undefined;
  }
}
