// What docs/protocol.md and docs/pins.md promise for one session.
// An item is "handoff", "pins:NAME", "bootstrap", "catalog", "notice" or "skill:NAME".

export class SessionModel {
  epoch = 0;
  compacting = false;
  compactionKey;
  /** The names that were loaded, and not unloaded since, the newest last. */
  skills = new Set();
  /** Those of them that did not fit in this epoch. */
  leftOut = new Set();
  pins = new Set();
  /** Those of its parent, if it is a subagent. */
  parentsPins = () => [];

  #projectPins;
  #hasBootstrap;
  /** How many skills the budget of an epoch holds, and how many of those are left. */
  #budget;
  #room;
  /**
   * This epoch's injections: `item`; `holder`, the call that took it, or none while it is owed;
   * `answersLoad`; `opening`, if a compaction planned it; and `superseded`, once its skill has been loaded again or unloaded.
   */
  #injections = [];
  #lastCompaction;
  #mayCompactWithoutKey = true;
  #keys = new Set();
  #answers = new Map();
  #requests = new Map();
  #newestRequest;

  constructor(projectPins, hasBootstrap, budget = Infinity) {
    this.#room = this.#budget = budget;
    this.#projectPins = projectPins;
    this.#hasBootstrap = hasBootstrap;
  }

  get owed() {
    return this.#injections.filter(({ holder }) => !holder);
  }

  get inContext() {
    return [...this.skills].filter((name) => !this.leftOut.has(name));
  }

  /** The items of the compaction's replay that a client has taken, and that still count. */
  get confirmable() {
    return this.#injections.filter((it) => it.opening && it.holder && !it.superseded);
  }

  /** What a context must have after a message, besides the skills. */
  get basics() {
    const pins = [...this.#projectPins, ...this.parentsPins(), ...this.pins].map(
      (name) => `pins:${name}`,
    );
    return [...pins, ...(this.#hasBootstrap ? ["bootstrap"] : []), "catalog"];
  }

  get usage() {
    const total = (field) => [...this.#requests.values()].reduce((sum, it) => sum + it[field], 0);
    const newest = this.#requests.get(this.#newestRequest);
    return {
      context_tokens: newest ? newest.input_tokens + newest.output_tokens : null,
      input_tokens: total("input_tokens"),
      output_tokens: total("output_tokens"),
    };
  }

  knows(call) {
    return this.#answers.has(call);
  }

  /**
   * Returns `{epoch, repeat, items}`. Where a part ends is the daemon's choice, so for a call that
   * asks for one, `part` is the items that came.
   */
  apply(method, params, part) {
    const { call, key, deliver = true } = params;
    if (!this.knows(call)) {
      const repeat = key
        ? this.#keys.has(`${method} ${key}`)
        : method === "session.compacted" && !this.#mayCompactWithoutKey;
      if (key) this.#keys.add(`${method} ${key}`);
      if (method === "session.usage") this.#requests.set(key ?? call, params);
      if (!repeat) this.#record(method, params);
      const items = this.#handOver(method, call, repeat, part);
      this.#answers.set(call, { epoch: this.epoch, repeat, items });
    }
    if (!deliver) this.#takeBack(call);
    return this.#answers.get(call);
  }

  #record(method, params) {
    switch (method) {
      case "session.message":
        this.#mayCompactWithoutKey = true;
        this.#owe(this.basics);
        break;
      case "session.usage":
        if (!params.auxiliary) this.#newestRequest = params.key ?? params.call;
        break;
      case "session.compacting":
        this.compacting = this.#mayCompactWithoutKey = true;
        break;
      case "session.compaction_failed":
        this.compacting = false;
        if (params.compaction_key) this.#undo(params.compaction_key);
        break;
      case "session.compacted":
        this.#compact(params);
        break;
      case "session.sync":
        this.#sync(params);
        break;
      case "session.confirm":
        this.#confirm(params.lost);
        break;
      case "skills.load":
      case "skills.loaded":
        this.#mayCompactWithoutKey = true;
        this.skills.delete(params.name);
        this.leftOut.delete(params.name);
        this.skills.add(params.name);
        this.#supersede(`skill:${params.name}`);
        if (method === "skills.load") {
          this.#injections.push({ item: `skill:${params.name}`, answersLoad: true });
        }
        break;
      case "skills.unload":
        this.skills.delete(params.name);
        this.#supersede(`skill:${params.name}`);
        break;
    }
  }

  #compact({ key, kept = [], handoff }) {
    const before = [this.#injections, this.compactionKey, this.leftOut, this.#room];
    this.#lastCompaction = { key, before };
    [this.#injections, this.compactionKey] = [[], key];
    [this.leftOut, this.#room] = [new Set(), this.#budget];
    this.epoch += 1;
    this.compacting = this.#mayCompactWithoutKey = false;
    this.#newestRequest = undefined;
    this.#owe([...(handoff ? ["handoff"] : []), ...this.basics]);
    this.#restore([...this.skills].filter((name) => !kept.includes(name)));
    for (const it of this.#injections) it.opening = true;
  }

  /** The host has kept its context. The epoch's number is not given back: none is reused. */
  #undo(key) {
    this.#keys.add(`session.compacted ${key}`);
    if (this.#lastCompaction?.key !== key) return;
    [this.#injections, this.compactionKey, this.leftOut, this.#room] = this.#lastCompaction.before;
    for (const it of this.#injections) it.opening = false;
  }

  /** `present` has skills by their names, and the other items by their kinds. */
  #sync({ compaction_key, present }) {
    if (compaction_key !== this.compactionKey) {
      this.#keys.add(`session.compacted ${compaction_key}`);
      return this.#compact({ key: compaction_key, kept: present });
    }
    const isThere = ({ item }) => present.includes(item.replace(/^skill:|:.*/g, ""));
    const isLookedFor = ({ item, answersLoad }) => !answersLoad && !/handoff|notice/.test(item);
    const isGone = ({ item }) => item.startsWith("skill:") && !this.skills.has(item.slice(6));
    this.#injections = this.#injections.filter((it) => !isGone(it));
    for (const it of this.#injections.filter(isLookedFor))
      it.holder = isThere(it) ? (it.holder ?? "the host") : undefined;
    this.#dropSuperseded();
    for (const name of present) this.leftOut.delete(name);
    const isOnItsWay = (name) =>
      this.#injections.some((it) => it.item === `skill:${name}` && !it.answersLoad);
    this.#owe(this.basics);
    this.#restore(this.inContext.filter((name) => !present.includes(name) && !isOnItsWay(name)));
  }

  #confirm(lost) {
    for (const it of this.confirmable) if (it.item === lost) it.holder = undefined;
    if (this.owed.some(({ opening }) => opening)) this.#owe(this.basics);
  }

  /** The newest come first, and one notice names those that do not fit. */
  #restore(names) {
    const fitting = [...names].reverse().slice(0, this.#room);
    this.#room -= fitting.length;
    for (const name of names) {
      if (fitting.includes(name)) this.#injections.push({ item: `skill:${name}` });
      else this.leftOut.add(name);
    }
    if (fitting.length < names.length) this.#injections.push({ item: "notice" });
  }

  #owe(items) {
    const isNew = (item) => !this.#injections.some((it) => it.item === item);
    this.#injections.push(...items.filter(isNew).map((item) => ({ item })));
  }

  #supersede(item) {
    for (const it of this.#injections) it.superseded ||= it.item === item;
    this.#dropSuperseded();
  }

  #dropSuperseded() {
    this.#injections = this.#injections.filter((it) => it.holder || !it.superseded);
  }

  #handOver(method, call, repeat, part) {
    const take = (injections) => {
      for (const it of injections) it.holder = call;
      return injections.map(({ item }) => item);
    };
    switch (method) {
      case "session.message":
      case "session.compacted":
      case "session.sync":
      case "session.pending":
        return take(this.owed.filter(({ item }) => part?.includes(item) ?? true));
      case "skills.load":
        return take(this.owed.filter(({ answersLoad }) => answersLoad || repeat));
      case "session.context":
        take(this.owed);
        return this.#injections.filter((it) => !it.answersLoad).map(({ item }) => item);
      default:
        return [];
    }
  }

  #takeBack(call) {
    for (const it of this.#injections) {
      if (it.holder === call) Object.assign(it, { holder: undefined, answersLoad: false });
    }
    this.#dropSuperseded();
    this.#answers.set(call, { ...this.#answers.get(call), items: [] });
  }
}
