import { recordedIn } from "../recorded.js";
import { Copilot } from "./driver.js";

export default recordedIn(Copilot, "hooks/reprise.json");
