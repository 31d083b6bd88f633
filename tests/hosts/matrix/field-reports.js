// Turns a host's ways into node tests, with as few sessions as they allow.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MODES, runCells, runsAlone } from "./cell.js";

/**
 * Tests with Reprise each of `ways` that has a field report. It is run after a resume, where a host
 * helps least, unless the way says otherwise. `compare.js` runs both.
 */
export function testFieldReports(host, ways) {
  const modeOf = (way) => way.reportedIn ?? (way.modes ?? MODES).at(-1);
  const reported = ways.filter(({ row }) => row).sort((a, b) => a.row - b.row);
  const sessions = new Map();
  for (const way of reported) {
    const key = runsAlone(way) ? way : modeOf(way);
    if (!sessions.has(key)) sessions.set(key, { ways: [] });
    const session = sessions.get(key);
    const index = session.ways.push(way) - 1;
    test(
      `field report ${way.row}: ${host.title}: ${way.title}`,
      { skip: way.impossible },
      async () => {
        session.faults ??= runCells(host, session.ways, { connect: true, mode: modeOf(way) });
        const faults = (await session.faults)[index];
        assert.ok(faults.length === 0, faults.map(({ detail }) => detail).join("\n"));
      },
    );
  }
}
