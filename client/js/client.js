// The twin of client/lib/client.hpp.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { ErrorCode, RpcError, TimedOut, Unavailable } from "./errors.js";
import { exchange } from "./exchange.js";
import { pathsFrom, recordedSocket } from "./paths.js";
import { spoolFact } from "./spool.js";
import { VERSION } from "./version.js";

/** @import { Environment } from "./paths.js" */
/** @import { Facts, Methods } from "./protocol.js" */

/**
 * @typedef {object} ClientOptions
 * @property {Environment} [env] Where the paths come from, and what a started daemon gets.
 * @property {boolean} [autostart] Unless set: true, but for `REPRISE_AUTOSTART=0`.
 * @property {string} [daemon] The program to start. Without it, or if it is gone: PATH's `reprised`.
 * @property {number} [timeout] Milliseconds for a whole call, with starting the daemon. 250.
 * @property {number} [payloadTimeout] The same where a Replay is due or skills are read. 2000.
 */

const SLOW =
  /^(session\.(events|message|compacted|sync|pending|context|preview)|compaction\.guidance|continuation\.preview|skills\.(?!loaded$).*)$/;
const QUERY =
  /^(daemon\..*|(compaction|continuation)\..*|session\.(cursor|get|list|history|timeline|preview|words|withdraw)|skills\.(list|get|read|match)|pins\..*)$/;
const POLL_MS = 3;
const MOST_FAILURES = 3;
const PROBE_MS = 20;
/** The timeouts of the calls that a host waits for, and that are long enough to show a freeze. */
const HOOK_MS = { least: 100, most: 2000 };

export class Client {
  /** Why the last `report` that had no result had none. */
  lastFailure = "";
  /** @type {number | undefined} The daemon's code for that failure, if it answered. */
  lastErrorCode;
  #env;
  #paths;
  #autostart;
  #daemon;
  #timeout;
  #payloadTimeout;
  /** @type {{ended: boolean} | undefined} */
  #child;

  /** @param {ClientOptions} [options] */
  constructor({ env = process.env, autostart, daemon, timeout, payloadTimeout } = {}) {
    this.#env = env;
    this.#paths = pathsFrom(env);
    this.#autostart = autostart ?? env.REPRISE_AUTOSTART !== "0";
    this.#daemon = daemon;
    this.#timeout = timeout ?? 250;
    this.#payloadTimeout = payloadTimeout ?? 2000;
  }

  /**
   * Rejects with RpcError if the daemon refuses, and with Unavailable if it does not answer.
   * @template {keyof Methods} M
   * @param {M} method
   * @param {Methods[M]["params"]} [params]
   * @param {{timeout?: number}} [options]
   * @returns {Promise<Methods[M]["result"]>}
   */
  call(method, params, { timeout } = {}) {
    return this.#send(method, QUERY.test(method) ? params : stamped(params), timeout);
  }

  /**
   * For a host's hooks: it never rejects. A fact that the daemon could not take is spooled, and
   * its payload comes with a later answer.
   * @template {keyof Facts} M
   * @param {M} method
   * @param {Facts[M]["params"]} params
   * @param {{timeout?: number}} [options]
   * @returns {Promise<Facts[M]["result"] | undefined>}
   */
  async report(method, params, { timeout } = {}) {
    const fact = stamped(params);
    try {
      return await this.#send(method, fact, timeout);
    } catch (error) {
      this.lastFailure = String(error);
      this.lastErrorCode = error instanceof RpcError ? error.code : undefined;
      if (error instanceof RpcError && error.code !== ErrorCode.storageFailed) return undefined;
    }
    try {
      spoolFact(this.#paths.spool, method, fact);
    } catch (error) {
      this.lastFailure += `; not spooled: ${error}`;
    }
    return undefined;
  }

  /**
   * @param {string} method
   * @param {object | undefined} params
   * @param {number} [timeout]
   * @returns {Promise<any>} Whatever the method returns.
   */
  async #send(method, params, timeout) {
    timeout ??= SLOW.test(method) ? this.#payloadTimeout : this.#timeout;
    const deadline = performance.now() + timeout;
    // Without a daemon of its own to start, a client has no business stopping an older one.
    const mayReplace = this.#autostart && method !== "daemon.stop";
    if (mayReplace) params = { ...params, client_version: VERSION };
    const line = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`;
    const isHooks = timeout > HOOK_MS.least && timeout <= HOOK_MS.most;
    if (isHooks && existsSync(this.#paths.unanswered)) await this.#probe();
    try {
      let reply = JSON.parse(await this.#reply(line, deadline));
      if (reply.error?.code === ErrorCode.outdated)
        reply = JSON.parse(await this.#reply(line, deadline));
      if (reply.error) throw new RpcError(reply.error);
      return reply.result;
    } catch (error) {
      if (isHooks && error instanceof TimedOut) {
        await writeFile(this.#paths.unanswered, "").catch(() => {});
        // A daemon that is only slow removes the mark as it reads this.
        this.#probe().catch(() => {});
      }
      throw error;
    }
  }

  /** After a timeout, it asks for a sign of life, and rejects unless one comes at once. */
  async #probe() {
    try {
      const outcome = await this.#exchange("{}\n", performance.now() + PROBE_MS);
      if ("failure" in outcome && outcome.failure === "busy") throw new TimedOut();
    } catch (error) {
      if (existsSync(this.#paths.unanswered)) throw error;
    }
    await rm(this.#paths.unanswered, { force: true }).catch(() => {});
  }

  /**
   * Sending again is safe: a query changes nothing, a pin is set once, and a fact has its call id.
   * @param {string} line
   * @param {number} deadline
   */
  async #reply(line, deadline) {
    /** @type {{ended: boolean} | undefined} */
    let child;
    for (let failures = 0; failures < MOST_FAILURES; await sleep(POLL_MS)) {
      // A child that lost the race to another client's ends, and leaves a daemon to connect to.
      // One that was killed a moment ago is seen to end only now, and gets a successor.
      const ended = child?.ended;
      const outcome = await this.#exchange(line, deadline);
      if ("reply" in outcome) return outcome.reply;
      if (outcome.failure === "hung up" || ended) failures += 1;
      if (performance.now() > deadline) break;
      if (outcome.failure === "absent" && (ended || !child) && failures < MOST_FAILURES) {
        child = this.#startDaemon();
      }
    }
    throw new Unavailable(
      "the daemon did not start or did not answer; `reprised --check` says why",
    );
  }

  /**
   * @param {string} line
   * @param {number} deadline
   */
  async #exchange(line, deadline) {
    let outcome = await exchange(this.#paths.socket, line, deadline);
    const isAbsent = () => "failure" in outcome && outcome.failure === "absent";
    // The daemon of this state folder may have been started with another XDG_RUNTIME_DIR.
    const recorded = isAbsent() && recordedSocket(this.#paths);
    for (const other of recorded ? [recorded, this.#paths.secondSocket] : []) {
      if (isAbsent() && other !== this.#paths.socket)
        outcome = await exchange(other, line, deadline);
    }
    return outcome;
  }

  #startDaemon() {
    if (!this.#autostart) throw new Unavailable(`no daemon is running at ${this.#paths.socket}`);
    if (this.#child && !this.#child.ended) return this.#child;
    const child = { ended: false };
    this.#child = child;
    const program = this.#daemon && existsSync(this.#daemon) ? this.#daemon : "reprised";
    spawn(program, [], { env: this.#env, detached: true, stdio: "ignore" })
      .on("error", () => (child.ended = true))
      .on("exit", () => (child.ended = true))
      .unref();
    return child;
  }
}

/**
 * With the call id and the time that make a fact safe to send again, and late.
 * @param {object | undefined} params
 */
function stamped(params) {
  const at = Date.now();
  // Ids in the order of time are stored side by side, which is quicker.
  return { call: `${at.toString(36)}-${randomUUID().slice(-12)}`, at, ...params };
}
