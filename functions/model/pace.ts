import { isOverload, type Outcome } from "./outcome.ts";
import type { Subscription } from "./subscription.ts";
import { MINUTE_MS, SECOND_MS } from "./time.ts";

/*
 * Finds how many requests an endpoint can take at once: the window. Outcomes are gathered into rounds of one
 * window each. A clean round widens it. A round with too many overloads narrows it, but only as a trial: if
 * the share that fails does not fall, the failures are random, and the window goes back to where it was.
 *
 * A window below 1 is one request at a time with pauses between, for endpoints that limit their rate.
 */

interface Round {
  requests: number;
  overloads: number;
  /** Some were 429s. */
  throttled: boolean;
  successes: number;
  successMs: number;
  /** The most requests that were in flight. */
  peak: number;
}

type Trial =
  /** `from` failed at `share`, and `last` is the window that was tried before this one. */
  | { kind: "narrower"; from: number; last: number; share: number; halved?: boolean }
  | { kind: "wider"; from: number; latencyMs: number };

export interface Pace {
  window: number;
  startedAt: number;
  usedAt: number;
  /** A moving average over successes. */
  latencyMs?: number;
  /** The share of requests that fail whatever the window. */
  noise: number;
  /** A window that was too wide. It is tried again after `patience` clean rounds, which doubles each time it fails. */
  ceiling?: number;
  patience: number;
  cleanRounds: number;
  trial?: Trial;
  round: Round;
  /** Goes up with each new window. `narrowedIn` is its value at the last change that was not a widening. */
  generation: number;
  narrowedIn: number;
  /** The start of a run of overloads with no success, and the last time that overloads narrowed the window. */
  failingSince?: number;
  narrowedAt?: number;
}

export const MAX_WINDOW = 500;
const START_WINDOW = { cautious: 8, usual: 50, slow: 250 };
const FORGET_AFTER_MS = 10 * MINUTE_MS;
const UNKNOWN_LATENCY_MS = SECOND_MS;
const MAX_PAUSE_MS = 2 * SECOND_MS;
const MIN_ROUND = 4;
const MAX_PATIENCE = 32;
const MIN_NOISE = 0.001;
/** A round with an overload or two goes on until it has this many requests, to see whether more follow. */
const DOUBTFUL_ROUND = 40;
/** A trial goes on until this many overloads would be expected if narrowing made no difference. */
const TRIAL_OVERLOADS = 6;
const MAX_TRIAL_ROUND = 200;
const MANY_THROTTLED = 0.15;
/** Nothing but failures for this long was an outage, which says nothing about capacity. */
const OUTAGE_MS = 10 * SECOND_MS;
/** Below this, nobody minds requests that queue at the endpoint. */
const LONG_LATENCY_MS = SECOND_MS;

const NEW_ROUND: Round = { requests: 0, overloads: 0, throttled: false, successes: 0, successMs: 0, peak: 0 };

function start(window: number, now: number, last?: Pace): Pace {
  const generation = (last?.generation ?? 0) + 1;
  return {
    window,
    startedAt: now,
    usedAt: now,
    latencyMs: last?.latencyMs,
    noise: 0,
    patience: 1,
    cleanRounds: 0,
    round: NEW_ROUND,
    generation,
    narrowedIn: generation,
  };
}

/** What was learnt, unless it is stale or the endpoint's situation has changed since. */
export function paceFor({ load, releasedAt = 0 }: Subscription, pace: Pace | undefined, now: number): Pace {
  const changedAt = Math.max(releasedAt, load.changedAt ?? 0);
  if (pace && now - pace.usedAt < FORGET_AFTER_MS) {
    // The failures that made the endpoint `paced` may be the very ones that this pace has learnt from.
    const foundLimit = (pace.narrowedAt ?? pace.ceiling) !== undefined;
    const knows = foundLimit && pace.startedAt >= releasedAt && (load.paced === "capacity" || load.slow);
    if (pace.startedAt >= changedAt || knows) return pace;
  }
  const kind = load.paced || now - releasedAt < FORGET_AFTER_MS ? "cautious" : load.slow ? "slow" : "usual";
  return start(START_WINDOW[kind], Math.max(now, changedAt), pace);
}

export function latencyOf(pace: Pace): number {
  return pace.latencyMs ?? UNKNOWN_LATENCY_MS;
}

/**
 * How long after its start a request keeps its place in the window, at the least. A refusal comes back much
 * sooner than a success, and its place would otherwise be used for one refusal after another.
 */
export function occupiesMs(pace: Pace, outcome: Outcome): number {
  if (pace.window < 1) return Math.min(latencyOf(pace) / pace.window, MAX_PAUSE_MS);
  return isOverload(outcome) ? latencyOf(pace) : 0;
}

function moveTo(pace: Pace, window: number, trial?: Trial): Pace {
  const generation = pace.generation + 1;
  const narrowedIn = trial?.kind === "wider" ? pace.narrowedIn : generation;
  return { ...pace, window, trial, generation, narrowedIn, round: NEW_ROUND, cleanRounds: 0 };
}

function withCeiling(pace: Pace, ceiling: number): Pace {
  return { ...pace, ceiling, patience: Math.min(pace.patience * 2, MAX_PATIENCE) };
}

/** `window` times `factor`. Only 429s, or next to no successes, take it below 1. */
function narrower(pace: Pace, factor: number): number {
  const { window, round } = pace;
  if (window > 1) return Math.max(1, Math.min(Math.round(window * factor), window - 1));
  const floor = Math.min(1, latencyOf(pace) / MAX_PAUSE_MS);
  const mayPause = round.throttled || round.overloads >= 0.9 * round.requests;
  return mayPause ? Math.min(Math.max(window * factor, floor), window) : window;
}

/** The part of the window that the endpoint had room for. */
function fittingPart({ noise }: Pace, share: number): number {
  return share === 1 ? 1 / 4 : (1 - share) / (1 - noise);
}

function judgeNarrowing(pace: Pace, trial: Trial & { kind: "narrower" }, share: number): Pace {
  const { requests } = pace.round;
  if (requests * trial.share < TRIAL_OVERLOADS && requests < MAX_TRIAL_ROUND) return pace;
  if (share - pace.noise <= (trial.share - pace.noise) / (trial.halved ? 3 : 2)) {
    return { ...withCeiling(pace, trial.last), trial: undefined, noise: Math.min(pace.noise, 1.5 * share) };
  }
  // The window may still be too wide for a difference to show: far too wide if most requests fail. If many get
  // a 429, it is halved once, because a rate limiter that allows bursts makes the first estimate too generous.
  const halved = share <= 0.5 && share >= MANY_THROTTLED && pace.round.throttled && !trial.halved;
  const window =
    share > 0.5 ? narrower(pace, fittingPart(pace, share)) : halved ? narrower(pace, 1 / 2) : pace.window;
  if (window < pace.window) return moveTo(pace, window, { ...trial, last: pace.window, halved });
  if (share === 1) return { ...pace, round: NEW_ROUND };
  const noise = (share + trial.share) / 2;
  return { ...moveTo(pace, trial.from), noise, ceiling: undefined, patience: 1, narrowedAt: undefined };
}

function widen(pace: Pace, { timeoutMs, maxWindow }: Limits): Pace {
  const { window, ceiling, round, trial } = pace;
  const latencyMs = round.successMs / round.successes;
  if (trial?.kind === "wider" && latencyMs > LONG_LATENCY_MS) {
    // An endpoint that queues what it cannot take gets no more done with a wider window. It only answers later.
    const queues = latencyMs / trial.latencyMs - 1 > 0.4 * (window / trial.from - 1);
    if (queues) return withCeiling(moveTo(pace, trial.from), window);
  }
  const rested = { ...pace, round: NEW_ROUND, trial: undefined, cleanRounds: pace.cleanRounds + 1 };
  if (window >= maxWindow || round.peak < window / 2) return rested;
  const passed = ceiling !== undefined && window >= ceiling;
  // Unless the last widening left the latency flat, assume that it will rise in step, and stay inside the timeout.
  const wasFlat = trial?.kind === "wider" && latencyMs < 1.1 * trial.latencyMs;
  const roomy = wasFlat
    ? 2
    : Math.min(Math.max((0.9 * timeoutMs) / Math.max(latencyMs, latencyOf(pace)), 1.25), 2);
  const factor = ceiling === undefined || passed ? roomy : 1.25;
  const wider = window < 1 ? Math.min(window * factor, 1) : Math.max(Math.floor(window * factor), window + 1);
  if (ceiling !== undefined && !passed && wider >= ceiling && rested.cleanRounds <= pace.patience)
    return rested;
  const widened = moveTo(pace, Math.min(wider, maxWindow), { kind: "wider", from: window, latencyMs });
  return passed ? { ...widened, ceiling: undefined, patience: Math.ceil(pace.patience / 2) } : widened;
}

function judge(pace: Pace, limits: Limits): Pace {
  const { round, trial, noise } = pace;
  const { requests, overloads } = round;
  const size = Math.max(Math.min(pace.window, limits.maxWindow), MIN_ROUND);
  if (requests < size) return pace;
  const share = overloads / requests;
  if (trial?.kind === "narrower") return judgeNarrowing(pace, trial, share);
  const expected = requests * noise;
  if (overloads > expected + 3 * Math.sqrt(expected * (1 - noise)) + 2) {
    const window = Math.min(pace.window, limits.maxWindow);
    const estimate = narrower({ ...pace, window }, fittingPart(pace, share));
    // Refusals come back first, which makes the estimate low. The window before a widening is known to have been fine.
    const narrowed = moveTo(pace, Math.max(estimate, trial && trial.from < window ? trial.from : 0), {
      kind: "narrower",
      from: window,
      last: window,
      share,
    });
    return { ...narrowed, narrowedAt: pace.usedAt };
  }
  if (overloads > Math.ceil(expected) && requests < DOUBTFUL_ROUND) return pace;
  if (round.successes < Math.max((size * (1 - noise)) / 2, 1)) return pace;
  const faded = Math.min(noise, 0.9 * noise + 0.15 * share);
  return widen({ ...pace, noise: faded < MIN_NOISE ? 0 : faded }, limits);
}

export interface Limits {
  timeoutMs: number;
  maxWindow: number;
}

export interface Sample {
  outcome: Outcome;
  /** The pace's generation, and the requests in flight with this one, when it started. */
  generation: number;
  inFlight: number;
}

/** The pace after one more outcome. */
export function observe(pace: Pace, { outcome, generation, inFlight }: Sample, limits: Limits): Pace {
  const { startedAt, endedAt, failure } = outcome;
  const overload = isOverload(outcome);
  const tookMs = Math.max(endedAt - startedAt, 1);
  const noted: Pace = {
    ...pace,
    usedAt: endedAt,
    latencyMs: failure ? pace.latencyMs : 0.8 * (pace.latencyMs ?? tookMs) + 0.2 * tookMs,
    failingSince: overload ? (pace.failingSince ?? endedAt) : undefined,
  };
  if (!failure && endedAt - (pace.failingSince ?? endedAt) >= OUTAGE_MS) {
    return start(START_WINDOW.cautious, Math.max(endedAt, pace.startedAt), noted);
  }
  // A timeout arrives long after its window may have been widened, and must still count against the wider one.
  if (generation < (overload ? pace.narrowedIn : pace.generation)) return noted;
  const { round } = pace;
  const counted: Round = {
    requests: round.requests + 1,
    overloads: round.overloads + Number(overload),
    throttled: round.throttled || outcome.status === 429,
    successes: round.successes + Number(!failure),
    successMs: round.successMs + (failure ? 0 : tookMs),
    peak: Math.max(round.peak, inFlight),
  };
  return judge({ ...noted, round: counted }, limits);
}
