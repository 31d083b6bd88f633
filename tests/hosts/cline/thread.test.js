import { testThread } from "../thread.js";

testThread("cline");
