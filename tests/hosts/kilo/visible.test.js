import { ownTotals } from "../opencode/session.js";
import { testVisible } from "../visible.js";

testVisible("kilo", ownTotals);
