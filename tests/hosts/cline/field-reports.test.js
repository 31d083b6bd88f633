import { testFieldReports } from "../matrix/field-reports.js";
import host from "./host.js";
import ways from "./ways.js";

testFieldReports(host, ways);
