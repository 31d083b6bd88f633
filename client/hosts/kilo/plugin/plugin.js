// Kilo is a fork of OpenCode, and runs OpenCode's plugin under its own names.
import { ReprisePlugin as openCodePlugin } from "../../opencode/plugin/plugin.js";

/** @type {import("../../opencode/plugin/variant.js").Variant} */
const KILO = {
  name: "kilo",
  prefix: "KILO",
  usualPlace: /\/(\.?kilo|\.kilocode|\.claude|\.agents)\/skills\//,
};

/** @type {import("@opencode-ai/plugin").Plugin} */
export const ReprisePlugin = (input, options) => openCodePlugin(input, options, KILO);
