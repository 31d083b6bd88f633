import openCode from "../opencode/host.js";
import { Kilo } from "./driver.js";

export default {
  ...openCode,
  title: "Kilo",
  startsSlowly: true,
  make: (t) => new Kilo(t),
  headless: (agent, prompt) => [agent.variant.program, "run", prompt],
};
