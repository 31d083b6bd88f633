import { recordedIn } from "../recorded.js";
import { ClaudeCode } from "./driver.js";

export default recordedIn(ClaudeCode, "settings.json");
