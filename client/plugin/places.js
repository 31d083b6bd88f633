// Decides where in a request each injection goes. No I/O.

/** @import { Injection } from "../js/protocol.js" */

/**
 * Each goes before the prompt that it is anchored to, or else at the start of the epoch. The same
 * input gives the same places, so prompt caches hold.
 * @param {Injection[]} injections
 * @param {string[]} keys Of the request's messages.
 * @param {number} start The place after the summary, or of the first message.
 * @returns {[number, Injection[]][]} The last place first, so that inserting moves no other.
 */
export function placesOf(injections, keys, start) {
  /** @type {Map<number, Injection[]>} */
  const places = new Map();
  for (const injection of injections) {
    const place = Math.max(injection.anchor ? keys.indexOf(injection.anchor) : -1, start);
    places.set(place, [...(places.get(place) ?? []), injection]);
  }
  return [...places].sort(([a], [b]) => b - a);
}
