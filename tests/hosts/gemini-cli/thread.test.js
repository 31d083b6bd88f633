import { testThread } from "../thread.js";

testThread("gemini-cli");
