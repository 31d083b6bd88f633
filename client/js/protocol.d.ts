// The wire contract as types. docs/protocol.md explains it.

export interface HostSetup {
  variables?: string[];
  folders?: string[];
  without_sources?: string[];
}

export interface SessionRef {
  host: string;
  id: string;
  directory?: string;
  parent?: string;
  model?: unknown;
  agent?: string;
  context_window?: number;
  superpowers?: boolean;
  denied_skills?: string[];
  listed_skills?: string[];
  trusted?: boolean;
  bookmark?: unknown;
  keep_directory?: boolean;
  setup?: HostSetup;
  recall_tool?: string;
  compacts_at?: number;
  unsaved?: boolean;
  attended?: boolean;
  ticket?: string;
}

/** Later versions may add kinds and reasons. */
export type Kind =
  | "handoff"
  | "pins"
  | "bootstrap"
  | "catalog"
  | "continuation"
  | "skill"
  | "plan"
  | "words"
  | "task"
  | "suggestion"
  | "notice"
  | (string & {});
export type Reason =
  | "budget"
  | "one_shot"
  | "excluded"
  | "host_keeps"
  | "not_found"
  | "unusable"
  | "not_captured"
  | "unused"
  | (string & {});

export interface Injection {
  id: number;
  anchor?: string;
  kind: Kind;
  name?: string;
  text: string;
  tokens: number;
  synthetic: boolean;
  no_reply: boolean;
  part?: number;
  path?: string;
}

export interface Omission {
  kind: Kind;
  name?: string;
  reason: Reason;
  detail?: string;
}

export interface Receipt {
  epoch: number;
  repeat: boolean;
}

export interface Replay extends Receipt {
  model?: unknown;
  agent?: string;
  injections: Injection[];
  omitted: Omission[];
  /** A line for the user, and not for the model. Only one answer after a compaction has it. */
  announcement?: string;
}

export interface UsageTotals {
  requests: number;
  input_tokens: number;
  cached_tokens: number;
  output_tokens: number;
  compactions: number;
  injected_tokens: number;
}

export type ContextItem =
  | string
  | {
      name?: string;
      path?: string;
      kind?: Kind;
      text?: string;
      cut_at?: number;
      cut_after?: string;
      host_restores?: boolean;
      seen_as?: "skill" | "command" | "instructions" | "output";
      at?: number;
      files?: string[];
      host_lead?: number;
    };

export interface SessionInfo {
  host: string;
  id: string;
  title?: string;
  branch?: string;
  attended?: boolean;
  compacts_at?: number;
  directory: string;
  parent?: string;
  model?: unknown;
  agent?: string;
  context_window?: number;
  setup_complete: boolean;
  epoch: number;
  compactions: number;
  compacting: boolean;
  owed: number;
  loaded_skills: string[];
  absent_skills: string[];
  usage: {
    context_tokens: number | null;
    input_tokens: number;
    output_tokens: number;
    cached_tokens: number;
    estimated?: true;
  };
  limit: number;
  created: number;
  updated: number;
  resumed?: number;
  compaction_key?: string;
  failure?: FailedCompaction;
  waiting?: string;
  bookmark?: unknown;
}

export interface FailedCompaction {
  time: number;
  reason: string;
}

export interface Summarizer {
  command: string[];
  prompt: string;
  timeout_s: number;
}

export interface Compaction {
  epoch: number;
  time: number;
  tokens_before: number | null;
  tokens_after: number | null;
  replayed: {
    kind: Kind;
    name?: string;
    tokens: number;
    delivered: boolean;
    form?: "file" | "note";
  }[];
  omitted: Omission[];
  inferred: boolean;
  undone: boolean;
  summary?: string;
  confirmed?: boolean;
  missing: string[];
  unchecked?: string;
}

export interface SkillInfo {
  name: string;
  description: string;
  source: string;
  path: string;
  one_shot: boolean;
  warnings: string[];
}

export interface Problem {
  path: string;
  reason: string;
}

export interface DaemonInfo {
  version: string;
  protocol: number;
  pid: number;
  uptime_s: number;
  sessions: number;
  socket: string;
  database: string;
  settings: string;
  problems: Problem[];
  methods: string[];
}

export interface Todo {
  content?: string;
  status?: string;
  id?: string;
  if_status?: string;
}

export type RunState = "running" | "ended" | "stopped" | "lost";

export interface Command {
  command: string;
  failed?: boolean;
  id?: string;
  exit?: number;
  error?: string;
  job?: string;
  state?: RunState;
  fingerprint?: string;
}

export interface Subagent {
  id: string;
  state: RunState;
  title?: string;
  conclusion?: string;
}

export type UserWords =
  | string
  | {
      text: string;
      id?: string;
      at?: number;
      fingerprint?: string;
      joins_turn?: boolean;
      fidelity?: "as_recorded" | "rewritten" | "unscreened";
      unless_blocked?: string;
    };

export interface Activity {
  todos?: Todo[];
  todo_changes?: Todo[];
  files?: string[];
  commands?: (string | Command)[];
  subagents?: Subagent[];
  words?: UserWords[];
  all_words?: boolean;
  turn_began?: string;
  turn_ended?: number;
}

/** The figures of one model request. */
export interface Request {
  input_tokens: number;
  output_tokens: number;
  cached_tokens?: number;
  auxiliary?: boolean;
  before_compaction?: boolean;
  key?: string;
  at?: number;
  model?: string;
  context_tokens?: number;
}

/** The fields of each type of event. proto/events.hpp explains them. */
export interface EventFields {
  mark: object;
  session_described: {
    directory?: string;
    model?: string;
    context_window?: number;
    recall_tool?: string;
    attended?: boolean;
  };
  prompt_submitted: { text?: string };
  prompt_accepted: { turn: string };
  user_message: Omit<Exclude<UserWords, string>, "id" | "at">;
  user_decision: {
    decision: "answer" | "approval" | "refusal" | "shell_command";
    text: string;
    question?: string;
    call?: string;
  };
  plan_approved: { text: string };
  goal_changed: { text: string };
  model_message: { text: string };
  tool_call: { tool: string; arguments: unknown; directory?: string };
  tool_result: {
    text: string;
    end?: "succeeded" | "failed" | "not_run";
    exit?: number;
    job?: string;
    todo?: string;
    unseen?: boolean;
  };
  attachment: { text: string; origin?: string; directory?: string };
  instructions: {
    channel: "skill" | "command" | "instructions" | "output";
    name?: string;
    path?: string;
    text?: string;
    files?: string[];
    copy_offset?: number;
    restored?: boolean;
    cut_after?: string;
    only_named?: boolean;
  };
  injected: { text: string };
  job_changed: { job: string; state: RunState; failed?: boolean; exit?: number; output?: string };
  subagent_changed: { subagent: Subagent };
  todos_changed: { todos: Todo[] };
  usage: { request: Request };
  turn_ended: { by?: "model" | "user" | "error" };
  compaction_began: object;
  compaction_ended: { kept: SessionEvent[] };
  compaction_failed: { reason: string };
  summarized: { text: string };
  context_trimmed: { kept: SessionEvent[]; with_injected?: boolean };
  messages_edited: { remaining: string[] };
  rewound: { to?: string; if_before?: string };
  forked: { source: string; until?: string };
  resumed: object;
  call_claimed: { claim: string; release?: boolean };
  row_skipped: { cause: "unknown" | "too_large" | "unreadable"; kind: string };
}

export type SessionEvent = {
  [Type in keyof EventFields]: EventFields[Type] & {
    type: Type;
    id?: string;
    at?: number;
    from_hook?: boolean;
  };
}[keyof EventFields];

/** How far a session's record has been read. */
export interface CursorState {
  cursor?: unknown;
  /** Set if the session is known. */
  directory?: string;
  epoch: number;
  setup_complete: boolean;
  is_owed: boolean;
}

export interface Continuation {
  host: string;
  id: string;
  project: string;
  to?: string;
  lapses: number;
  ticket?: string;
}

export interface Continued extends Pick<Compaction, "time" | "replayed" | "omitted"> {
  host: string;
  id: string;
}

export interface Trigger {
  commands: string[];
  edits: string[];
  block: boolean;
}

export interface PinInfo {
  before?: Trigger;
  held?: number;
  name: string;
  scope: "project" | "session" | "global";
  author: Invoker | "repository";
  text?: string;
  file?: string;
  tokens: number;
  problem?: string;
}

type Place = { session: SessionRef } | { directory: string };

export type Invoker = "user" | "model";

interface Method<Params, Result> {
  params: Params;
  result: Result;
}

type Fact<Params, Result> = Method<
  Params & {
    session: SessionRef;
    key?: string;
    call?: string;
    deliver?: boolean;
    at?: number;
    part?: number;
    next_part?: boolean;
  },
  Result
>;

/** The methods that report something that happened, and can be spooled. */
export interface Facts {
  "session.events": Fact<
    {
      events: SessionEvent[];
      from?: unknown;
      to?: unknown;
      take?: "nothing" | "line" | "owed" | "context" | "guidance";
      more?: boolean;
      recorded?: boolean;
    },
    Replay & { moved?: CursorState; guidance?: string }
  >;
  "session.message": Fact<{ text?: string; words?: UserWords }, Replay>;
  "session.usage": Fact<
    {
      input_tokens: number;
      output_tokens: number;
      cached_tokens?: number;
      auxiliary?: boolean;
      before_compaction?: boolean;
      estimated?: boolean;
      more_work?: boolean;
    },
    {
      context_tokens: number | null;
      limit: number;
      action: string;
      summarizer?: Summarizer;
      repeat: boolean;
    }
  >;
  "session.compacting": Fact<object, Receipt>;
  "session.compaction_failed": Fact<{ reason: string; compaction_key?: string }, Receipt>;
  "session.compacted": Fact<{ kept?: ContextItem[]; handoff?: string }, Replay>;
  "session.confirm": Fact<{ injected: string[]; present: ContextItem[]; until?: number }, Receipt>;
  "session.summary": Fact<{ text: string }, Receipt>;
  "session.activity": Fact<Activity, Receipt>;
  "session.resumed": Fact<object, Receipt>;
  "session.requests": Fact<{ requests: Request[] }, Receipt>;
  "session.claim": Fact<{ claim: string; release?: boolean }, Receipt>;
  "session.hold": Fact<{ pins: number[]; block: boolean; digest?: string }, { holding: number[] }>;
  "session.forked": Fact<{ source: string; until?: number }, Receipt>;
  "session.rewound": Fact<{ after: number; until: number; work_only?: boolean }, Receipt>;
  "session.sync": Fact<
    {
      compaction_key?: string;
      loaded: ContextItem[];
      present: ContextItem[];
      keep_loaded?: boolean;
    },
    Replay
  >;
  "session.pending": Fact<object, Replay>;
  "session.context": Fact<object, Replay>;
  "session.delete": Fact<{ thorough?: boolean }, { deleted: number }>;
  "session.off": Fact<object, object>;
  "skills.load": Fact<{ name: string; invoker?: Invoker }, Replay>;
  "skills.loaded": Fact<
    {
      name: string;
      path?: string;
      text?: string;
      by_reading?: boolean;
      by_mention?: boolean;
      uncaptured?: boolean;
    },
    Receipt
  >;
  "skills.observed": Fact<{ given: ContextItem[]; present?: ContextItem[] }, Receipt>;
  "skills.unload": Fact<{ name: string }, Receipt>;
}

export interface Methods extends Facts {
  "daemon.info": Method<object, DaemonInfo>;
  "settings.client": Method<
    { host: string; directory: string },
    { off: boolean; announce: boolean }
  >;
  "usage.totals": Method<
    { since?: number },
    {
      periods: {
        start: number;
        host: string;
        project: string;
        model?: string;
        totals: UsageTotals;
      }[];
    }
  >;
  "daemon.stop": Method<object, object>;
  /** Of no use through this client, which closes its connection after each call. */
  "events.subscribe": Method<object, object>;
  "pins.set": Method<
    Place & {
      name?: string;
      text?: string;
      file?: string;
      author?: Invoker;
      global?: boolean;
      before?: Trigger;
    },
    { pin: PinInfo }
  >;
  "pins.remove": Method<Place & { name: string; author?: Invoker; global?: boolean }, object>;
  "pins.list": Method<
    Place & { with_global?: boolean; with_shared?: boolean; as_typed?: boolean },
    { pins: PinInfo[]; total_tokens: number }
  >;
  "skills.match": Method<
    { directory: string; text: string; host?: string; setup?: HostSetup; trusted?: boolean },
    { matches: { name: string; score: number }[] }
  >;
  "session.cursor": Method<{ session: SessionRef }, CursorState>;
  "session.get": Method<{ session: SessionRef }, SessionInfo>;
  "session.list": Method<
    {
      limit?: number;
      cursor?: string;
      host?: string;
      directory?: string;
      id?: string;
      id_prefix?: string;
      children?: boolean;
    },
    { sessions: SessionInfo[]; next_cursor?: string }
  >;
  "session.claimant": Method<
    { claim: string; directory: string; hints?: string[] },
    { session?: SessionRef }
  >;
  "session.history": Method<
    { session: SessionRef; limit?: number },
    { compactions: Compaction[]; failures: FailedCompaction[]; continued?: Continued }
  >;
  "session.timeline": Method<
    { session: SessionRef },
    { requests: { time: number; epoch: number; tokens: number }[] }
  >;
  "compaction.summarizer": Method<{ host?: string }, Summarizer>;
  "compaction.guidance": Method<{ session: SessionRef }, { text: string }>;
  "continuation.offer": Method<
    { session: SessionRef; to?: string; with_ticket?: boolean },
    Continuation
  >;
  "continuation.cancel": Method<{ directory: string }, { cancelled?: Continuation }>;
  "continuation.list": Method<object, { continuations: Continuation[] }>;
  "continuation.preview": Method<{ session: SessionRef }, Replay>;
  "session.words": Method<
    { session: SessionRef; as_typed?: boolean },
    { words: Exclude<UserWords, string>[]; undone: { after: number; until: number }[] }
  >;
  "session.gaps": Method<
    { sessions: SessionRef[] },
    { gaps: { host: string; id: string; until?: number }[] }
  >;
  "session.withdraw": Method<
    { session: SessionRef; matching: string; dry_run?: boolean },
    { messages: number; commands: number; findings: number; pins: string[]; texts?: string[] }
  >;
  "session.preview": Method<{ session: SessionRef }, Replay>;
  "skills.list": Method<
    {
      directory: string;
      query?: string;
      host?: string;
      invoker?: Invoker;
      denied_skills?: string[];
      setup?: HostSetup;
      trusted?: boolean;
      limit?: number;
    },
    {
      skills: SkillInfo[];
      problems: Problem[];
      hidden: { name: string; source: string; path: string; reason: string }[];
      searched: string[];
      trusted?: boolean;
    }
  >;
  "skills.get": Method<
    {
      directory: string;
      name: string;
      host?: string;
      invoker?: Invoker;
      setup?: HostSetup;
      trusted?: boolean;
    },
    { skill: SkillInfo; folder: string; scripts: string[]; files: string[] }
  >;
  "skills.read": Method<
    {
      directory: string;
      name: string;
      file: string;
      host?: string;
      setup?: HostSetup;
      trusted?: boolean;
    },
    { text: string }
  >;
}
