// Passes Pi's events to `vglint hook pi`, and acts on its replies.
// `vglint install` writes this file afresh, and `vglint uninstall` removes it.

import { execFile } from "node:child_process";
import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

type Settings = { command: string[]; events: string[]; timeoutMs: number; maxBytes: number };
type Result = { content: { type: string }[]; details?: unknown; structuredContent?: unknown };
type Reply = Partial<Record<"deny" | "ask" | "hide" | "warn" | "notice", string>> & {
  result?: Result;
};
type Event = { type: string; toolName?: string; [field: string]: unknown };

const VGLINT: Settings = { "command": [], "events": [], "timeoutMs": 0, "maxBytes": 0 };

const SHELLS = ["bash", "powershell"];
const EDITORS = ["write", "edit"];
const MOST_REQUESTS = 3;

function runHook(payload: Event, ctx: ExtensionContext): Promise<Reply> {
  const [program, ...words] = VGLINT.command;
  const options = { cwd: ctx.cwd, timeout: VGLINT.timeoutMs, maxBuffer: VGLINT.maxBytes };
  // What an interrupted tool has printed still goes to the model, so it is still checked.
  const signal = payload.type === "tool_result" ? undefined : ctx.signal;
  return new Promise<string>((succeed, fail) => {
    const input = JSON.stringify(payload);
    const child = execFile(program, words, { ...options, signal }, (error, output) =>
      error ? fail(error) : succeed(output),
    );
    child.stdin?.on("error", fail).end(input);
  }).then((output) => ({ ...JSON.parse(output.trim() || "{}") }));
}

// The error's own text is left out, since it may quote the event.
function failure(event: Event, error: unknown): Reply {
  const { code, killed } = error as { code?: unknown; killed?: boolean };
  const cause = killed ? "it ran out of time" : (code ?? "its reply is not JSON");
  const text = `vglint: the hook failed (${cause}), so this step went unchecked. Run \`vglint doctor\``;
  const isCommand = event.type === "tool_call" && SHELLS.includes(event.toolName ?? "");
  const hasCrashed = code !== "ENOENT";
  if (event.type === "tool_result" && hasCrashed && !VGLINT.command.includes("minimal")) {
    return { hide: `${text}. The tool ran, but its result is hidden`, notice: text };
  }
  return isCommand ? { ask: text } : { notice: text };
}

// Never throws: Pi would take that for a refusal of the tool.
async function consult(event: Event, ctx: ExtensionContext): Promise<Reply> {
  if (!VGLINT.events.includes(event.type)) return {};
  let reply: Reply;
  try {
    const sessionId = ctx.sessionManager.getSessionId();
    reply = await runHook({ ...event, cwd: ctx.cwd, sessionId, hasUI: ctx.hasUI }, ctx);
  } catch (error) {
    if (ctx.signal?.aborted && event.type !== "tool_result") return {};
    reply = failure(event, error);
  }
  if (reply.notice && ctx.hasUI) ctx.ui.notify(reply.notice, "warning");
  else if (reply.notice) process.stderr.write(`${reply.notice}\n`);
  return reply;
}

// Null for a new file, and undefined if it cannot be known.
async function textOf(path: unknown, cwd: string): Promise<string | null | undefined> {
  const given = String(path).replace(/^@/, "").replace(/^~(?=\/)/, homedir);
  try {
    const file = given.startsWith("file://") ? new URL(given) : resolve(cwd, given);
    const status = await stat(file);
    const fits = status.isFile() && status.size < VGLINT.maxBytes / 4;
    return fits ? await readFile(file, "utf8") : undefined;
  } catch (error) {
    return (error as { code?: string }).code === "ENOENT" ? null : undefined;
  }
}

function textIn(content: unknown): string {
  const parts = Array.isArray(content) ? content : [{ text: content }];
  return parts.map((part) => part.text ?? "").join("");
}

function lastAnswer(messages: { role: string; content?: unknown }[] = []): string {
  return textIn(messages.findLast((message) => message.role === "assistant")?.content);
}

function latestRequests(ctx: ExtensionContext): string[] {
  const prompts = ctx.sessionManager
    .getBranch()
    .flatMap((one) => (one.type === "message" && one.message.role === "user" ? [one.message] : []));
  return prompts.slice(-MOST_REQUESTS).map((message) => textIn(message.content));
}

export default function (pi: ExtensionAPI) {
  const originals = new Map<string, string | null | undefined>();
  let isRepeat = false;
  const note = (content: string) => ({ customType: "vglint", content, display: true });
  const advise = ({ warn }: Reply, deliverAs: "steer" | "nextTurn") => {
    if (warn) pi.sendMessage(note(warn), { deliverAs });
  };

  pi.on("session_start", async ({ type }, ctx) => advise(await consult({ type }, ctx), "nextTurn"));
  pi.on("session_shutdown", async ({ type }, ctx) => void (await consult({ type }, ctx)));

  pi.on("input", async ({ type, text, streamingBehavior }, ctx) => {
    isRepeat = false;
    const reply = await consult({ type, text }, ctx);
    const refusal = reply.deny ?? reply.ask;
    if (refusal) {
      if (ctx.hasUI) ctx.ui.notify(refusal, "error");
      else process.stderr.write(`${refusal}\n`);
      return { action: "handled" };
    }
    advise(reply, streamingBehavior ? "steer" : "nextTurn");
    return { action: "continue" };
  });

  pi.on("tool_call", async ({ type, toolName, toolCallId, input }, ctx) => {
    const requests = latestRequests(ctx);
    const reply = await consult({ type, toolName, toolCallId, input, requests }, ctx);
    if (reply.deny) return { block: true, reason: reply.deny };
    if (reply.ask && !(ctx.hasUI && (await ctx.ui.confirm("vglint", reply.ask)))) {
      return { block: true, reason: reply.ask };
    }
    advise(reply, "steer");
    if (EDITORS.includes(toolName)) originals.set(toolCallId, await textOf(input.path, ctx.cwd));
    return undefined;
  });

  pi.on("tool_result", async (event, ctx) => {
    const { toolCallId, content } = event;
    const original = originals.get(toolCallId);
    originals.delete(toolCallId);
    const texts = content.filter((part) => part.type === "text");
    const reply = await consult({ ...event, content: texts, original }, ctx);
    const advice = reply.warn ? [{ type: "text", text: reply.warn }] : [];
    // Pi drops the structured content whenever new content comes without it.
    const refusal = reply.hide ?? reply.deny ?? reply.ask;
    if (refusal) return { content: [{ type: "text", text: refusal }, ...advice], details: {} };
    if (!reply.result && !reply.warn) return undefined;
    const { details, structuredContent } = reply.result ?? event;
    const masked = reply.result?.content ?? texts;
    const parts = content.map((part) => (part.type === "text" ? masked.shift() : part));
    return { content: [...parts, ...advice], details, structuredContent };
  });

  pi.on("agent_before_settle", async ({ type, entries, outcome, context }, ctx) => {
    originals.clear();
    if (outcome !== "completed") return undefined;
    const reply = await consult({ type, text: lastAnswer(context.llmMessages), isRepeat }, ctx);
    const reminder = reply.deny ?? reply.warn;
    if (!reminder || isRepeat) return undefined;
    isRepeat = true;
    return { entries: [...entries, { type: "custom_message", ...note(reminder) }], continue: true };
  });
}
