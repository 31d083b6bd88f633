// Prints the matrix of ways to load instructions by hosts, and fails if a cell with Reprise does.
import { parseArgs } from "node:util";
import { HOSTS } from "./all.js";
import { printDay } from "./day.js";
import { MODES, runCells } from "./matrix/cell.js";
import { printSizes } from "./matrix/sizes.js";

const USAGE = `Usage: compare.js [OPTION...]

  --host NAME   Only this host: ${HOSTS.map(({ name }) => name).join(", ")}
  --way TEXT    Only the ways whose title holds TEXT, or those of the field report with that number
  --mode MODE   Only ${MODES.join(" or ")}
  --with WHAT   Only stock or reprise
  --jobs N      Cells to run at once; 2 by default
  --day         Print only the table of a working day, which otherwise comes last
  --sizes       Print the table of a short skill and a long one instead

--host and --way may be repeated. Progress and the reason for each failure go to stderr.`;

const SIDES = ["stock", "reprise"];

function refuse(message) {
  console.error(`compare.js: ${message}\n\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const list = { type: "string", multiple: true };
  const [jobs, flag] = [{ type: "string", default: "2" }, { type: "boolean" }];
  const options = {
    host: list,
    way: list,
    mode: list,
    with: list,
    jobs,
    day: flag,
    sizes: flag,
    help: flag,
  };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    return refuse(error.message);
  }
}

/** Those of `known` that are `wanted`, or all. */
function chosen(known, wanted = known) {
  const unknown = wanted.find((it) => !known.includes(it));
  if (unknown !== undefined) refuse(`"${unknown}" is none of ${known.join(", ")}`);
  return known.filter((it) => wanted.includes(it));
}

const isNamed = ({ row, title }, text) =>
  /^\d+$/.test(text) ? row === Number(text) : title.toLowerCase().includes(text.toLowerCase());

function cellsOf(host, way, modes, sides) {
  return modes
    .filter((mode) => (way.modes ?? MODES).includes(mode))
    .flatMap((mode) => sides.map((side) => ({ host, way, mode, side })))
    .filter(({ side }) => side === "reprise" || !way.needsReprise);
}

const passes = ({ faults }) => faults.length === 0;
const isStaged = ({ faults }) => faults.every(({ label }) => label !== "not staged");
const isExcused = (cell) => cell.way.impossible && isStaged(cell);
const failsRun = (cell) => cell.side === "reprise" && !passes(cell) && !isExcused(cell);

function resultOf(cell) {
  if (!cell) return "n/a";
  const labels = [...new Set(cell.faults.map(({ label }) => label))].join(", ") || "ok";
  return failsRun(cell) ? `**${labels}**` : labels;
}

async function run(cells, jobs) {
  const waiting = [...cells];
  const work = async () => {
    while (waiting.length > 0) {
      const cell = waiting.shift();
      const { host, way, mode, side } = cell;
      [cell.faults] = await runCells(host, [way], { connect: side === "reprise", mode });
      console.error(`${host.name}, ${mode}, ${side}: ${way.title}: ${resultOf(cell)}`);
      if (side === "stock" && isStaged(cell)) continue;
      for (const { detail } of cell.faults) console.error(detail.replace(/^/gm, "    "));
    }
  };
  await Promise.all(Array.from({ length: jobs }, work));
}

function printTable(head, rows) {
  const line = (cells) => `| ${cells.map((it) => it.replaceAll("|", "\\|")).join(" | ")} |`;
  console.log([line(head), `${"|---".repeat(head.length)}|`, ...rows.map(line), ""].join("\n"));
}

const MODE_TITLES = { live: "live", resumed: "after a resume" };
const SIDE_TITLES = { stock: "the stock host", reprise: "with Reprise" };

function printMatrix(cells, hosts, modes, sides) {
  const columns = hosts.flatMap((host) => modes.map((mode) => ({ host, mode })));
  const rowOf = (title) =>
    columns.map(({ host, mode }) => {
      const here = cells.filter(
        (it) => it.way.title === title && it.host === host && it.mode === mode,
      );
      const results = sides.map((side) => resultOf(here.find((it) => it.side === side)));
      return here.length > 0 ? results.join(" → ") : "";
    });
  const titles = [...new Set(cells.map(({ way }) => way.title))];
  console.log(`Each cell: ${sides.map((side) => SIDE_TITLES[side]).join(" → ")}.\n`);
  printTable(
    ["Way", ...columns.map(({ host, mode }) => `${host.title}, ${MODE_TITLES[mode]}`)],
    titles.map((title) => [title, ...rowOf(title)]),
  );
}

/** Both sides are counted over the same cases. Those that only Reprise has get a column of their own. */
function printTotals(cells, hosts, sides) {
  const share = (some) => `${some.filter(passes).length} of ${some.length}`;
  const totals = (some) => [
    ...sides.map((side) => share(some.filter((it) => it.side === side && !it.way.needsReprise))),
    share(some.filter((it) => it.way.needsReprise)),
  ];
  const rows = hosts.map((host) => [host.title, ...totals(cells.filter((it) => it.host === host))]);
  printTable(
    ["Cells that pass", ...sides.map((side) => SIDE_TITLES[side]), "ways that need Reprise"],
    [...rows, ["All", ...totals(cells)]],
  );
  const limits = cells
    .filter((cell) => cell.side === "reprise" && !passes(cell) && isExcused(cell))
    .map(({ host, way }) => `- ${way.title}, in ${host.title}: ${way.impossible}`);
  if (limits.length > 0) {
    console.log(["What a host makes impossible:", "", ...new Set(limits)].join("\n"));
  }
}

const options = readOptions();
const names = chosen(
  HOSTS.map(({ name }) => name),
  options.host,
);
const hosts = HOSTS.filter(({ name }) => names.includes(name));
if (options.help) {
  console.log(USAGE);
} else if (options.sizes) {
  await printSizes(hosts);
} else if (options.day) {
  if (!(await printDay(hosts, printTable))) process.exitCode = 1;
} else {
  if (!/^[1-9]\d*$/.test(options.jobs)) refuse("--jobs needs a number from 1 up");
  const [modes, sides] = [chosen(MODES, options.mode), chosen(SIDES, options.with)];
  const modesOf = (host) => (host.startsSlowly && !options.mode ? ["live"] : modes);
  const cells = hosts.flatMap((host) =>
    host.ways
      .filter((way) => options.way?.some((text) => isNamed(way, text)) ?? true)
      .flatMap((way) => cellsOf(host, way, modesOf(host), sides)),
  );
  if (cells.length === 0) refuse("no cell is chosen");
  await run(cells, Number(options.jobs));
  printMatrix(cells, hosts, modes, sides);
  printTotals(cells, hosts, sides);
  if (cells.some(failsRun)) process.exitCode = 1;
  const isNarrowed = options.way || options.mode || options.with;
  if (!isNarrowed && !(await printDay(hosts, printTable))) process.exitCode = 1;
}
