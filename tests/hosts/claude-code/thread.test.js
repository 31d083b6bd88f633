import { testThread } from "../thread.js";

testThread("claude-code");
