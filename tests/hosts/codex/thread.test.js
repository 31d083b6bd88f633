import { testThread } from "../thread.js";

testThread("codex");
