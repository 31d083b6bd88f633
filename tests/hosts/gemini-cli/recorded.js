import { recordedIn } from "../recorded.js";
import { GeminiCli } from "./driver.js";

export default recordedIn(GeminiCli, "settings.json");
