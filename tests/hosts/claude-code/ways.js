import { plainSkill, shellReads } from "../matrix/common-ways.js";

export default [plainSkill, ...shellReads];
