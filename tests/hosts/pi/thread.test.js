import { testThread } from "../thread.js";

testThread("pi");
