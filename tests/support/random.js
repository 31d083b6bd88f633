// A source of random choices that gives the same ones for the same seed.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";

/** The seeds that REPRISE_SEEDS names, or else `usual`, in the same form: "17" or "100-499". */
export function seedsOr(usual) {
  const seeds = process.env.REPRISE_SEEDS ?? usual;
  const [first, last = first] = seeds.split("-").map(Number);
  assert.ok(first <= last, `REPRISE_SEEDS is "${seeds}", and should be like 17 or 100-499`);
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

export class Random {
  #seed;
  #draws = 0;

  constructor(seed) {
    this.#seed = seed;
  }

  /** From 0 up to, but not including, 1. A hash, so that neighbouring seeds share nothing. */
  fraction() {
    const hash = createHash("sha256").update(`${this.#seed}/${this.#draws++}`).digest();
    return hash.readUInt32BE() / 2 ** 32;
  }

  below(limit) {
    return Math.floor(this.fraction() * limit);
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  /** Undefined if there are no items. */
  pick(items) {
    return items[this.below(items.length)];
  }

  /** A key of `weights`, each as often as its whole number says. */
  weighted(weights) {
    return this.pick(Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key)));
  }
}
