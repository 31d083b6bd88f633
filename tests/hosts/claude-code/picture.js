// Writes the README's picture: two screens of the manual's first day, as an SVG.
// Usage: picture.js FILE
import { writeFileSync } from "node:fs";
import Anser from "anser";

import { COLUMNS, followFirstDay } from "./first-day.js";

const [CELL, LINE, MARGIN] = [8.4, 18, 16];

/** Each run of text is put at its own column, so that no font can shift it. */
function lineOf(runs, row) {
  let column = 0;
  const spans = runs.map(({ content, fg, decorations }) => {
    const x = (MARGIN + column * CELL).toFixed(1);
    column += [...content].length;
    const style = [
      fg ? ` fill="rgb(${fg})"` : "",
      decorations.includes("bold") ? ' font-weight="bold"' : "",
      decorations.includes("dim") ? ' fill-opacity="0.6"' : "",
    ];
    return (
      content.trim() && `<tspan x="${x}"${style.join("")}>${Anser.escapeForHtml(content)}</tspan>`
    );
  });
  return `<text y="${MARGIN + (row + 1) * LINE}" xml:space="preserve">${spans.join("")}</text>`;
}

/** A screen as lines of coloured runs. A colour may last over the end of a line. */
function linesOf(coloured) {
  const lines = [[]];
  for (const run of Anser.ansiToJson(coloured)) {
    for (const [index, content] of run.content.split("\n").entries()) {
      if (index > 0) lines.push([]);
      lines.at(-1).push({ ...run, content });
    }
  }
  return lines;
}

function between(coloured, first, end) {
  const lines = linesOf(coloured);
  const texts = lines.map((runs) => runs.map(({ content }) => content).join(""));
  const [from, to] = [first, end].map((pattern) => texts.findIndex((it) => pattern.test(it)));
  if (from < 0 || to <= from) throw new Error(`no ${first} before ${end} in\n${texts.join("\n")}`);
  return lines.slice(from, to);
}

const after = await followFirstDay();
const lines = [
  ...between(after["Go on."].coloured, /Fix the rounding/, /Go on\./),
  ...linesOf(`\x1b[2m${"─".repeat(COLUMNS)}\x1b[0m\n$ reprise history`),
  ...between(after["reprise history"].coloured, /./, /^exit/),
];
const [width, height] = [COLUMNS * CELL + 2 * MARGIN, lines.length * LINE + 2 * MARGIN];
writeFileSync(
  process.argv[2],
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}"
 font-family="ui-monospace, Menlo, DejaVu Sans Mono, monospace" font-size="14" fill="#ddd">
<rect width="100%" height="100%" rx="8" fill="#1b1b1f"/>
${lines.map(lineOf).join("\n")}
</svg>
`,
);
