import { IS_WIDE } from "../../support/wide.js";
import { testFieldReports } from "../matrix/field-reports.js";
import { testPinReports } from "../matrix/pin-reports.js";
import host from "./host.js";
import ways from "./ways.js";

testFieldReports(host, ways);
if (IS_WIDE) testPinReports(host);
