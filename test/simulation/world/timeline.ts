import { setImmediate as realTurn } from "node:timers/promises";
import TinyQueue from "tinyqueue";

export const START_AT = Date.parse("2027-03-01T09:50:00Z");

const microtasksDone = () => new Promise((resolve) => process.nextTick(resolve));

/** Virtual time. One thing happens at a time, and all that it sets off comes to rest before the next. */
export class Timeline {
  now = START_AT;
  steps = 0;
  maxSteps = 400_000;
  /** Calls that the real SDK is working on. Only these may take real time. */
  insideSdk = 0;
  /** What the product passed to setImmediate. */
  immediates = [];
  /** Runs each time that everything has come to rest. */
  onRest = () => {};
  #order = 0;
  #events = new TinyQueue([], (a, b) => a.at - b.at || a.order - b.order);

  at(at, happen) {
    this.#events.push({ at: Math.max(at, this.now), order: this.#order++, happen });
  }

  after(delayMs, happen) {
    this.at(this.now + delayMs, happen);
  }

  sleep(delayMs) {
    return new Promise((resolve) => this.after(delayMs, resolve));
  }

  async #rest() {
    for (;;) {
      await microtasksDone();
      if (this.insideSdk > 0) await realTurn();
      else if (this.immediates.length > 0) this.immediates.shift()();
      else return this.onRest();
    }
  }

  /** Lets time pass until `story` ends or `stopped` says so. */
  async play(story, stopped = () => false) {
    let ended = false;
    const end = () => {
      ended = true;
    };
    story.then(end, end);
    await this.#rest();
    // Nothing below waits for the real event loop, so this is where Ctrl-C gets its turn.
    await realTurn();
    while (!ended) {
      if (stopped()) return;
      if (++this.steps > this.maxSteps) throw new Error("The system never comes to rest");
      const { at, happen } = this.#events.pop();
      this.now = at;
      happen();
      await this.#rest();
    }
    await story;
  }
}
