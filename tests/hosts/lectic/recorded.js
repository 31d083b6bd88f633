import { join } from "node:path";
import { echo, LOADS, setUp } from "./driver.js";

export default async (spy) => {
  const { box, say } = await setUp(undefined, false, 200);
  spy(box, join(box.home, ".config/lectic/lectic.yaml"));
  await say("Wait for my go-ahead.", [...LOADS, echo(5000)]);
  await say(":compact[]", [{ text: "The summary." }]);
  await say("Go on.");
  await say("Start over. :reset[]");
  await say("Go on.");
  return box;
};
