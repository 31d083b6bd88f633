// Stands in for `reprise-hook` while record.js runs: notes the call, and passes it on.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";

const [log, program, ...args] = process.argv.slice(2);
const input = fs.fstatSync(0).isCharacterDevice() ? "" : fs.readFileSync(0, "utf8");
const time = Date.now();
const readFiles = () =>
  fs
    .readdirSync(process.env.HOME, { recursive: true })
    .filter((path) =>
      /\/(projects|sessions|chats|session-state)\/.*\.jsonl$|\.lec$/.test(`/${path}`),
    )
    .map((path) => join(process.env.HOME, path))
    .map((file) => [file, fs.readFileSync(file, "utf8")]);
const note = () => {
  const call = { time, args, input, env: process.env, files: readFiles() };
  fs.writeFileSync(join(log, `${time}-${process.pid}`), JSON.stringify(call));
};

// Copilot's adapter waits for rows that are written while it runs.
const waitsForRows = args[0] === "copilot";
if (!waitsForRows) note();
spawnSync(program, args, { input, stdio: ["pipe", "inherit", "inherit"] });
if (waitsForRows) note();
