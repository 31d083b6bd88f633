import { testThread } from "../thread.js";

testThread("kilo");
