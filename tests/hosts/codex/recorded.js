import { recordedIn } from "../recorded.js";
import { DirectCodex } from "./driver.js";

export default recordedIn(DirectCodex, "hooks.json");
