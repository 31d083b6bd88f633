// The real Kilo, which OpenCode's driver runs as it does OpenCode.
import { installed } from "../driver.js";
import { bash } from "../opencode/driver.js";
import { OpenCodeSession } from "../opencode/session.js";

/** The default of Kilo's gateway, which only that could tell it, and the size at which it compacts. */
const MODEL = "kilo/kilo-auto/free";
export const COMPACTS_AT = 246_000;

export class Kilo extends OpenCodeSession {
  static get variant() {
    return {
      name: "kilo",
      prefix: "KILO",
      program: installed(`@kilocode/cli-linux-${process.arch}/bin/kilo`),
      pluginPackage: "@kilocode/plugin",
    };
  }

  full = () => [bash("true", COMPACTS_AT + 1000)];

  constructor(t, env) {
    const quiet = { KILO_TELEMETRY_LEVEL: "off", KILO_DISABLE_SESSION_INGEST: "1" };
    super(t, { ...quiet, ...env });
  }

  modelSettings(baseURL) {
    this.box.env.KILO_API_URL = baseURL;
    return { model: MODEL, provider: { kilo: { options: { baseURL, apiKey: "x" } } } };
  }
}
