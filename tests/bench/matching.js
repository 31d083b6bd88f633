// How well skills are suggested, through the daemon, with a small, a middling and a large catalog.
import * as fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Sandbox, SOURCE } from "../support/sandbox.js";

const DATA = join(SOURCE, "../shared/skills");
const NO_DATA = `The matching benchmark needs the skills and requests in ${DATA}, which is absent.`;
const SMALL = 5;

function readRows(name) {
  const lines = fs.readFileSync(join(DATA, `${name}.jsonl`), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Returns `(limit) => integer`, the same series on every run. */
function seeded(state) {
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

/** `wanted` and others of `skills`, drawn at random. */
function subsetWith(wanted, skills, random) {
  const subset = new Set([wanted]);
  while (subset.size < SMALL) subset.add(skills[random(skills.length)]);
  return [...subset];
}

/** `skills`, and the first usable public skill of each other name. */
function withRealSkills(skills) {
  const byName = new Map(skills.map((skill) => [skill.name, skill]));
  for (const row of readRows("real-skills")) {
    if (row.class !== "unusable" && !byName.has(row.name)) byName.set(row.name, row);
  }
  return [...byName.values()];
}

/** Returns the directory of a new project that has `skills`. */
function writeProject(box, label, skills) {
  const directory = join(box.home, label);
  fs.mkdirSync(join(directory, ".git"), { recursive: true });
  for (const [index, { name, description }] of skills.entries()) {
    // Not every public name would do for a folder. A JSON string is also a YAML one.
    const header = `name: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}`;
    box.write(join(directory, `.agents/skills/s${index}/SKILL.md`), `---\n${header}\n---\nBody.\n`);
  }
  return directory;
}

/** Asks each catalog the requests for its `wanted` skills, and all the unrelated ones. */
async function measureCatalogs(box, catalogs, requests) {
  const size = catalogs[0].skills.length;
  const found = [];
  const disturbed = [];
  for (const [index, { skills, wanted }] of catalogs.entries()) {
    const directory = writeProject(box, `catalog-${size}-${index}`, skills);
    for (const { query: text, expected } of requests) {
      const related = expected.length > 0;
      if (related && !wanted.some(({ name }) => expected.includes(name))) continue;
      const { matches } = await box.client.call("skills.match", { directory, text });
      if (related) found.push(matches.some(({ name }) => expected.includes(name)));
      else disturbed.push(matches.length > 0);
    }
  }
  const share = (results) => results.filter(Boolean).length / results.length;
  return { skills: size, recall: share(found), unrelated: share(disturbed) };
}

/**
 * One row for each size of catalog. `recall` is the share of requests whose skill was suggested,
 * and `unrelated` the share of unrelated requests that got any suggestion, both from 0 to 1.
 */
export async function measure() {
  if (!fs.existsSync(DATA)) throw new Error(NO_DATA);
  const skills = readRows("match-skills");
  const requests = readRows("match-queries");
  const random = seeded(1);
  const sizes = [
    skills.map((skill) => ({ skills: subsetWith(skill, skills, random), wanted: [skill] })),
    [{ skills, wanted: skills }],
    [{ skills: withRealSkills(skills), wanted: skills }],
  ];
  const box = new Sandbox();
  try {
    const rows = [];
    for (const catalogs of sizes) rows.push(await measureCatalogs(box, catalogs, requests));
    return rows;
  } finally {
    await box.close();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (!fs.existsSync(DATA)) {
    console.error(NO_DATA);
    process.exit(1);
  }
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const rows = await measure();
  console.log("| Skills | Top-5 recall | Unrelated requests with a suggestion |\n|---|---|---|");
  for (const { skills, recall, unrelated } of rows) {
    console.log(`| ${skills} | ${percent(recall)} | ${percent(unrelated)} |`);
  }
}
