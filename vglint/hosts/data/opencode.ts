// Passes OpenCode's events to `vglint hook opencode`, and acts on its replies.
// `vglint install` writes this file afresh, and `vglint uninstall` removes it.

import { execFile } from "node:child_process";
import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { Plugin } from "@opencode-ai/plugin";

type Settings = { command: string[]; events: string[]; timeoutMs: number; maxBytes: number };
type Reply = Partial<Record<"deny" | "ask" | "hide" | "warn" | "notice", string>> & { result?: object };
type Event = { type: string; tool?: string; [field: string]: unknown };
type Call = { advice?: string; original?: string | null };
type Session = { requests: string[]; answer: string; settings: object; isRepeat: boolean; isAborted: boolean };

const VGLINT: Settings = { "command": [], "events": [], "timeoutMs": 0, "maxBytes": 0 };

const MOST_REQUESTS = 3;
const LOADED = Symbol.for("vglint.folders");

function runHook(payload: Event, cwd: string): Promise<Reply> {
  const [program, ...words] = VGLINT.command;
  const options = { cwd, timeout: VGLINT.timeoutMs, maxBuffer: VGLINT.maxBytes };
  return new Promise<string>((succeed, fail) => {
    const child = execFile(program, words, options, (error, output) => (error ? fail(error) : succeed(output)));
    child.stdin?.on("error", fail).end(JSON.stringify({ ...payload, cwd }));
  }).then((output) => ({ ...JSON.parse(output.trim() || "{}") }));
}

// The error's own text is left out, since it may quote the event.
function failure({ type, tool }: Event, error: unknown): Reply {
  const { code, killed } = error as { code?: unknown; killed?: boolean };
  const cause = killed ? "it ran out of time" : (code ?? "its reply is not JSON");
  const text = `vglint: the hook failed (${cause}), so this step went unchecked. Run \`vglint doctor\``;
  const profile = VGLINT.command.at(-1);
  if (type === "tool.execute.before" && (profile === "strict" || tool === "bash")) return { deny: text };
  if (type === "tool.execute.after" && code !== "ENOENT" && profile !== "minimal") {
    return { hide: `${text}. The tool ran, but its result is hidden`, notice: text };
  }
  return { notice: text };
}

// Null for a new file, and undefined if it cannot be known.
async function textOf(path: string): Promise<string | null | undefined> {
  try {
    const status = await stat(path);
    return status.isFile() && status.size < VGLINT.maxBytes / 4 ? await readFile(path, "utf8") : undefined;
  } catch (error) {
    return (error as { code?: string }).code === "ENOENT" ? null : undefined;
  }
}

// A built-in tool gives `output`, and an MCP tool `content`.
function amend(result: { output?: string; content?: object[]; [field: string]: unknown }, reply: Reply, advice?: string) {
  if (reply.hide) {
    const blank = { title: "", metadata: {}, attachments: undefined, structuredContent: undefined };
    Object.assign(result, blank, result.content ? { content: [] } : { output: "" });
  } else Object.assign(result, reply.result);
  const text = [reply.hide, advice, reply.warn].filter(Boolean).join("\n");
  if (text && result.content) result.content.push({ type: "text", text });
  else if (text) result.output = [result.output, text].filter(Boolean).join("\n\n");
}

export const Vglint: Plugin = async ({ client, directory }) => {
  // The user's copy and the project's may both be loaded, and one is enough.
  const loaded: Set<string> = ((globalThis as Record<symbol, Set<string>>)[LOADED] ??= new Set());
  if (loaded.has(directory)) return {};
  loaded.add(directory);
  const parents = new Map<string, string>();
  const sessions = new Map<string, Session>();
  const calls = new Map<string, Call>();
  let background: Promise<unknown> = Promise.resolve();

  const rootOf = (id: string): string => (parents.has(id) ? rootOf(parents.get(id)!) : id);
  const later = (work: () => Promise<unknown>) => void (background = background.then(work).catch(() => undefined));

  async function consult(id: string, event: Event): Promise<Reply> {
    if (!VGLINT.events.includes(event.type)) return {};
    const session = rootOf(id);
    const known = { session, agent: session === id ? "" : id, requests: sessions.get(session)?.requests };
    const reply = await runHook({ ...event, ...known }, directory).catch((error) => failure(event, error));
    if (reply.notice && process.stderr.isTTY) {
      client.tui.showToast({ body: { message: reply.notice, variant: "warning" } }).catch(() => undefined);
    }
    if (reply.notice && (!process.stderr.isTTY || process.argv.includes("run"))) console.error(reply.notice);
    return reply;
  }

  // There is no stop hook, but a prompt sends an idle agent back to work.
  async function stop(id: string) {
    const session = sessions.get(id);
    if (!session || session.isAborted) return;
    const reply = await consult(id, { type: "session.idle", text: session.answer, isRepeat: session.isRepeat });
    if (!reply.warn) return;
    const parts = [{ type: "text" as const, text: reply.warn }];
    await client.session.prompt({ path: { id }, body: { ...session.settings, parts } });
    await stop(id);
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (parents.has(sessionID)) return;
      const text = parts.map((part) => (part.type === "text" && !part.synthetic ? part.text : "")).join("\n").trim();
      const isRepeat = text.startsWith("vglint:");
      const earlier = sessions.get(sessionID)?.requests ?? [];
      const requests = isRepeat || !text ? earlier : [...earlier, text].slice(-MOST_REQUESTS);
      const settings = { agent: message.agent, model: message.model };
      sessions.set(sessionID, { requests, answer: "", settings, isRepeat, isAborted: false });
      if (!text) return;
      const reply = await consult(sessionID, { type: "chat.message", text });
      if (reply.deny) throw new Error(reply.deny);
      const typed = parts.find((part) => part.type === "text");
      if (reply.warn && typed) typed.text += `\n\n${reply.warn}`;
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const reply = await consult(sessionID, { type: "tool.execute.before", tool, callID, args });
      // There is nobody to ask.
      if (reply.deny || reply.ask) throw new Error(reply.deny ?? reply.ask);
      const isEdit = tool === "write" || tool === "edit";
      const original = isEdit ? await textOf(resolve(directory, String(args.filePath))) : undefined;
      calls.set(callID, { advice: reply.warn, original });
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const { advice, original } = calls.get(callID) ?? {};
      calls.delete(callID);
      const shown = { ...result, attachments: undefined };
      const event = { type: "tool.execute.after", tool, callID, args, original, result: shown };
      amend(result, await consult(sessionID, event), advice);
    },
    event: async ({ event }) => {
      if (event.type === "session.created") {
        const { id, parentID } = event.properties.info;
        if (parentID) parents.set(id, parentID);
        else later(() => consult(id, { type: event.type }));
      } else if (event.type === "session.error" && sessions.has(event.properties.sessionID!)) {
        sessions.get(event.properties.sessionID!)!.isAborted = true;
      } else if (event.type === "session.idle" && !sessions.get(event.properties.sessionID)?.isRepeat) {
        later(() => stop(event.properties.sessionID));
      } else if (event.type === "message.part.updated") {
        const { part } = event.properties;
        if (part.type === "text" && part.time && sessions.has(part.sessionID)) sessions.get(part.sessionID)!.answer = part.text;
        // A tool that fails gets no hook after it.
        if (part.type === "tool" && part.state.status === "error" && calls.delete(part.callID)) {
          const { tool, callID, state } = part;
          void consult(part.sessionID, { type: "tool.error", tool, callID, args: state.input, result: { output: state.error } });
        }
      }
    },
    dispose: async () => {
      await background;
      loaded.delete(directory);
      await Promise.all([...sessions.keys()].map((id) => consult(id, { type: "dispose" })));
    },
  };
};
