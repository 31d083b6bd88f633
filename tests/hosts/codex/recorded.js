import { recordedIn } from "../recorded.js";
import { Codex } from "./driver.js";

export default recordedIn(Codex, "hooks.json");
