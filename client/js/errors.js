export const ErrorCode = Object.freeze({
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internalError: -32603,
  unknownSession: -32001,
  unknownSkill: -32002,
  overLimit: -32003,
  handoffRefused: -32004,
  storageFailed: -32005,
  outdated: -32006,
  turnedOff: -32007,
});

/** The daemon refused the call, which has changed nothing. */
export class RpcError extends Error {
  /** @param {{code: number, message: string, data?: {suggestions?: string[]}}} error */
  constructor({ code, message, data }) {
    super(message);
    this.name = "RpcError";
    this.code = code;
    /** Names close to the one that was not found. */
    this.suggestions = data?.suggestions ?? [];
  }
}

/** The daemon did not answer. The call may or may not have taken effect. */
export class Unavailable extends Error {
  name = "Unavailable";
}

export class TimedOut extends Unavailable {
  constructor() {
    super("the daemon did not answer in time");
  }
}
