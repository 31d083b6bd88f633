// An MCP server with one prompt, `review`, whose text is the file named by its argument.
import { readFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const server = new McpServer({ name: "prompts", version: "1" });
const content = { type: "text", text: readFileSync(process.argv[2], "utf8") };
server.registerPrompt("review", {}, () => ({ messages: [{ role: "user", content }] }));
await server.connect(new StdioServerTransport());
