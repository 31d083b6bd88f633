// Holds the source to the rules of docs/architecture.md.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SOURCE } from "../support/sandbox.js";

const filesIn = (...folders) =>
  folders
    .flatMap((top) =>
      readdirSync(join(SOURCE, top), { recursive: true }).map((it) => `${top}/${it}`),
    )
    .filter((path) => statSync(join(SOURCE, path)).isFile());
const read = (path) => readFileSync(join(SOURCE, path), "utf8");
const PRODUCT = [
  ...filesIn("base", "client", "config", "daemon", "proto", "systemd"),
  "CMakeLists.txt",
];
const CPP = PRODUCT.filter((path) => /\.[ch]pp$/.test(path));
const includesOf = (path) => [...read(path).matchAll(/^#include "(.*)"/gm)].map(([, it]) => it);

/** "file: text" for the first match of `pattern` in each file. */
const matches = (files, pattern) =>
  files.flatMap(
    (path) =>
      pattern
        .exec(read(path))
        ?.slice(0, 1)
        .map((it) => `${path}: ${it}`) ?? [],
  );

test("only a host's own folder and its one line name it", () => {
  const hosts = [...read("client/hosts/CMakeLists.txt").matchAll(/^reprise_host\((.*)\)/gm)];
  assert.ok(hosts.length >= 5);
  const others = PRODUCT.filter((path) => !/^client\/hosts\/(.*\/|CMakeLists)/.test(path));
  // Lectic is also the default summarizer, which is the library's business.
  const summarizer =
    /^client\/lib\/(lectic_summarizer|handoff|CMakeLists)|^config\/(settings.hpp|config.toml)/;
  for (const [, host] of hosts) {
    const files = others.filter((path) => host !== "lectic" || !summarizer.test(path));
    assert.deepEqual(
      matches(files, new RegExp(`(?<![a-z])${host.split("-")[0]}(?![a-z])`, "i")),
      [],
    );
  }
});

test("only base/os calls the platform", () => {
  const others = CPP.filter((path) => !path.startsWith("base/os/"));
  const header = /#include <(sys\/.*|unistd|fcntl|poll|spawn|termios|pwd|fnmatch|malloc)\.h>/;
  assert.deepEqual(matches(others, header), []);
  assert.deepEqual(matches(others, /(?<![\w>])::\w+\(|\/proc\//), []);
});

test("an adapter reads no stream, variable, clock or file by itself", () => {
  const adapters = CPP.filter((path) => /^client\/hosts\/.*\/(?!connect|profile)/.test(path));
  assert.ok(adapters.length >= 4);
  const outside =
    /\b(read_input|write_output|environment|current_time|read_file|disk)\(|fs::[a-z_]+\((?<!path\()/;
  assert.deepEqual(matches(adapters, outside), []);
});

test("a reader only translates: it knows no daemon, hook or settings", () => {
  const readers = CPP.filter((path) => /^client\/hosts\/.*\/(reader|record)/.test(path));
  assert.ok(readers.length >= 7);
  assert.deepEqual(matches(readers, /#include "(client\/(lib|hook)|config\/settings).*"/), []);
});

test("a folder depends only on those before it", () => {
  const common = ["base", "proto", "config"];
  const orders = [
    [
      ...common,
      ...["background", "skills", "session", "tracker", "store", "replay", "rpc", "server"].map(
        (it) => `daemon/${it}`,
      ),
    ],
    [
      ...common,
      "client/lib",
      "client/transcript",
      "client/setup",
      "client/recall",
      "client/audit",
      "client/connect",
      "client/hook",
      "client/hosts",
      "client/mcp",
      "client/cli",
    ],
  ];
  const rank = (order, path) => order.findIndex((folder) => path.startsWith(folder));
  for (const order of orders) {
    for (const path of CPP.filter((each) => rank(order, each) >= 0)) {
      const wrong = (it) => rank(order, it) < 0 || rank(order, it) > rank(order, path);
      assert.deepEqual(includesOf(path).filter(wrong), [], path);
    }
  }
});

test("nothing hashes with the standard library, whose hashes may change", () => {
  assert.deepEqual(matches(CPP, /std::hash</), []);
});
