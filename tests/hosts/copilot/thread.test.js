import { testThread } from "../thread.js";

testThread("copilot");
