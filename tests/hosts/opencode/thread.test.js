import { testThread } from "../thread.js";

testThread("opencode");
