// A scripted model behind the Gemini API.
import { MockModel, sendEvents, sendJson, stringsOf, SUMMARY } from "../mock-model.js";

/** What the router asks for before each prompt. This sends it to the larger model. */
const ROUTE = { complexity_reasoning: "Hard.", complexity_score: 100 };

export class MockGemini extends MockModel {
  async answer({ systemInstruction, tools, contents, generationConfig }, response, url) {
    if (url.includes(":countTokens")) return sendJson(response, { totalTokens: 1000 });
    const summary = stringsOf(systemInstruction).includes("state_snapshot");
    const kind = summary ? "summary" : tools?.[0]?.functionDeclarations?.length ? "turn" : "other";
    const record = {
      kind,
      model: /models\/([^:]+)/.exec(url)?.[1],
      options: generationConfig,
      tools,
      messages: contents,
      text: stringsOf([systemInstruction, tools, contents]),
    };
    const step = await this.accept(record, response);
    if (!step) return;

    record.usage = {
      promptTokenCount: step.tokens,
      cachedContentTokenCount: 700,
      candidatesTokenCount: 50,
      totalTokenCount: step.tokens + 50,
    };
    record.tokens = { input: step.tokens, output: 50 };
    // The other requests, such as the check for loops, ask for JSON.
    const text = {
      turn: `Done.${step.text ? `\n${step.text}` : ""}`, // The driver waits for that word.
      summary: `<state_snapshot>${SUMMARY}</state_snapshot>`,
      other: JSON.stringify(stringsOf(systemInstruction).includes("complexity_score") ? ROUTE : {}),
    }[kind];
    const part = step.tool ? { functionCall: { name: step.tool, args: step.args } } : { text };
    const reply = {
      candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: record.usage,
    };
    if (url.includes(":streamGenerateContent")) sendEvents(response, [reply]);
    else sendJson(response, reply);
  }
}
