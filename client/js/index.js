export { Client } from "./client.js";
export { ErrorCode, RpcError, Unavailable } from "./errors.js";
export { pathsFrom } from "./paths.js";
