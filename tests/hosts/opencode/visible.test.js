import { testVisible } from "../visible.js";
import { ownTotals } from "./session.js";

testVisible("opencode", ownTotals);
