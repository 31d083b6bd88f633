// What docs/protocol.md and docs/pins.md promise for one session, if everything fits the budget.
// An item is "handoff", "pins:NAME", "bootstrap", "catalog" or "skill:NAME".

export class SessionModel {
  epoch = 0;
  compacting = false;
  /** The names that were loaded, and not unloaded since. */
  skills = new Set();
  pins = new Set();

  #projectPins;
  #hasBootstrap;
  /**
   * This epoch's injections: `item`; `holder`, the call that took it, or none while it is owed;
   * `answersLoad`; and `superseded`, once its skill has been loaded again or unloaded.
   */
  #injections = [];
  #lastCompaction;
  #mayCompactWithoutKey = true;
  #keys = new Set();
  #answers = new Map();
  #requests = new Map();
  #newestRequest;

  constructor(projectPins, hasBootstrap) {
    this.#projectPins = projectPins;
    this.#hasBootstrap = hasBootstrap;
  }

  get owed() {
    return this.#injections.filter(({ holder }) => !holder);
  }

  /** What a context must have after a message, besides the skills. */
  get basics() {
    const pins = [...this.#projectPins, ...this.pins].map((name) => `pins:${name}`);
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
      case "skills.load":
      case "skills.loaded":
        this.#mayCompactWithoutKey = true;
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
    this.#lastCompaction = { key, replaced: this.#injections };
    this.epoch += 1;
    this.compacting = this.#mayCompactWithoutKey = false;
    this.#newestRequest = undefined;
    this.#injections = [];
    const skills = [...this.skills].filter((it) => !kept.includes(it)).map((it) => `skill:${it}`);
    this.#owe([...(handoff ? ["handoff"] : []), ...this.basics, ...skills]);
  }

  /** The host has kept its context. The epoch's number is not given back: none is reused. */
  #undo(key) {
    this.#keys.add(`session.compacted ${key}`);
    if (this.#lastCompaction?.key === key) this.#injections = this.#lastCompaction.replaced;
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
