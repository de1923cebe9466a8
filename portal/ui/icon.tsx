import type { VNode } from "preact";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";

/** Strokes on a grid of 24. */
const PATHS = {
  good: `${RING}M8.2 12.3l2.6 2.6 5-5.4`,
  bad: `${RING}M9 9l6 6m0-6-6 6`,
  warn: "M12 4 2.8 20h18.4zM12 10.5v4m0 2.6v.1",
  neutral: `${RING}M12 11v5.5m0-8.8v.1`,
  clock: `${RING}M12 7v5l3.2 2`,
  pause: `${RING}M10 9v6m4-6v6`,
  stop: `${RING}M5.7 5.7l12.6 12.6`,
  globe: `${RING}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 2.5v2m0 15v2M2.5 12h2m15 0h2M5.3 5.3l1.4 1.4m10.6 10.6 1.4 1.4m0-13.4-1.4 1.4M6.7 17.3l-1.4 1.4",
  moon: "M10 4a8.3 8.3 0 1 0 10 10A7.4 7.4 0 0 1 10 4",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12m0-12L6 18",
  check: "M5 12.5l4.5 4.5L19 7",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 20h14",
  send: "M21 3 3 10l7.5 3.5L14 21zM21 3 10.5 13.5",
  again: "M4.5 9A8 8 0 1 1 4.3 14M4 4v5h5",
  next: "M9.5 6l6 6-6 6",
  back: "M14.5 6l-6 6 6 6",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.3 15.3 20 20",
  filter: "M4 7h16M7 12h10m-7 5h4",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  terminal: "M5 7l5 5-5 5m8 0h6",
  mark: "M6 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4M11.5 8a6 6 0 0 1 0 8M15.5 5a10.5 10.5 0 0 1 0 14",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
