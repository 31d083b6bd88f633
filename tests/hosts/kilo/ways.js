import { waysOf } from "../opencode/ways.js";

export default waysOf("kilo", { distrusts: true });
