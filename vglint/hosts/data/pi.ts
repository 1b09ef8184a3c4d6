// Passes Pi's events to `vglint hook pi`, and acts on its replies.
// `vglint install` writes this file afresh, and `vglint uninstall` removes it.

import { execFile } from "node:child_process";
import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

// vglint: ignore[duplicate-type] each plugin is installed as one file
type Settings = { command: string[]; events: string[]; timeoutMs: number; maxBytes: number };
type Result = { content: { type: string }[]; details?: unknown; structuredContent?: unknown };
type Reply = Partial<Record<"deny" | "ask" | "hide" | "warn" | "notice", string>> & {
  result?: Result;
  watch?: string[];
};
type Event = { type: string; toolName?: string; [field: string]: unknown };

const VGLINT: Settings = { "command": [], "events": [], "timeoutMs": 0, "maxBytes": 0 };

const SHELLS = ["bash", "powershell"];
const EDITORS = ["write", "edit"];
const MOST_REQUESTS = 3;
const PROGRESS_GAP_MS = 2000;
const MOST_WAITING = 16;
const REPORTS = ["status", "rules", "trace", "reload"];
const CHANGES = ["add", "remove", "enable", "disable", "mode", "config", "import"];

function tell(ctx: ExtensionContext, text: string, level: "info" | "warning" | "error") {
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else process.stderr.write(`${text}\n`);
}

// Dismissing the dialog is a no.
async function refusalIn({ deny, ask }: Reply, ctx: ExtensionContext): Promise<string | undefined> {
  if (deny || !ask) return deny;
  return ctx.hasUI && (await ctx.ui.confirm("vglint", ask)) ? undefined : ask;
}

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
  if (event.type === "tool_call" && VGLINT.command.at(-1) === "strict") return { deny: text };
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
  if (reply.notice) tell(ctx, reply.notice, "warning");
  return reply;
}

// Null for a new file, and undefined if it cannot be known. Before 1.11, Pi dropped a leading `@`.
async function textOf(path: unknown, cwd: string): Promise<string | null | undefined> {
  const given = String(path).replace(/^~(?=\/)/, homedir);
  try {
    const file = given.startsWith("file://") ? new URL(given) : resolve(cwd, given);
    const status = await stat(file);
    const fits = status.isFile() && status.size < VGLINT.maxBytes / 4;
    return fits ? await readFile(file, "utf8") : undefined;
  } catch (error) {
    return (error as { code?: string }).code === "ENOENT" && given[0] !== "@" ? null : undefined;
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

// Forwards the stages that the user's rules watch. Pi is never kept waiting for them.
function watchStages(pi: ExtensionAPI) {
  const request = { text: "", watch: [] as string[] };
  const calls = new Map<string, { input: unknown; checkedAt: number }>();
  let queue: Promise<unknown> = Promise.resolve();
  let waiting = 0;
  const forward = (event: Event, ctx: ExtensionContext) => {
    if (!request.watch.includes(event.type) || waiting >= MOST_WAITING) return;
    waiting += 1;
    // The context throws once its session has been replaced, and then nobody is left to tell.
    const check = () => consult({ ...event, requests: [request.text] }, ctx).catch(() => undefined);
    queue = queue.then(check).then(() => (waiting -= 1));
  };
  const output = (result?: { content?: unknown }) => [{ type: "text", text: textIn(result?.content) }];

  pi.on("turn_start", ({ type, turnIndex }, ctx) => {
    forward({ type, turnIndex, text: request.text }, ctx);
  });
  pi.on("tool_execution_start", ({ type, toolName, toolCallId, args: input }, ctx) => {
    calls.set(toolCallId, { input, checkedAt: 0 });
    forward({ type, toolName, toolCallId, input }, ctx);
  });
  pi.on("tool_execution_update", ({ type, toolName, toolCallId, partialResult }, ctx) => {
    const call = calls.get(toolCallId);
    if (!call || Date.now() - call.checkedAt < PROGRESS_GAP_MS) return;
    if (!request.watch.includes(type) || !textIn(partialResult?.content)) return;
    call.checkedAt = Date.now();
    forward({ type, toolName, toolCallId, input: call.input, content: output(partialResult) }, ctx);
  });
  pi.on("tool_execution_end", ({ type, toolName, toolCallId, result, isError }, ctx) => {
    const input = calls.get(toolCallId)?.input;
    calls.delete(toolCallId);
    forward({ type, toolName, toolCallId, input, content: output(result), isError }, ctx);
  });
  pi.on("agent_end", ({ type, messages }, ctx) => {
    calls.clear();
    const said = messages.filter((message) => message.role !== "system");
    forward({ type, text: said.map((message) => textIn(message.content)).join("\n") }, ctx);
  });
  pi.on("session_shutdown", async () => void (await queue));
  return request;
}

// What `vglint guard WORDS` prints. Throws its complaint.
function runGuard(words: string[], ctx: ExtensionContext, input = ""): Promise<[string, string]> {
  const [client, ...before] = VGLINT.command.slice(0, VGLINT.command.lastIndexOf("hook"));
  // The lean client serves only hooks, and the full program lies beside it.
  const program = client.replace(/vglint-client$/, "vglint");
  const options = { cwd: ctx.cwd, timeout: VGLINT.timeoutMs, maxBuffer: VGLINT.maxBytes };
  return new Promise((succeed, fail) => {
    const child = execFile(program, [...before, "guard", ...words], options, (error, out, err) =>
      error ? fail(new Error(err.trim() || `vglint failed (${error.code})`)) : succeed([out, err]),
    );
    child.stdin?.on("error", () => undefined).end(input);
  });
}

// The flags of `vglint guard add`, or undefined if the user cancels.
async function askForRule(ctx: ExtensionContext): Promise<string[] | undefined> {
  const { timings } = JSON.parse((await runGuard(["rules", "--json"], ctx))[0]);
  const when = await ctx.ui.select("When is the rule tried?", Object.keys(timings));
  if (!when) return undefined;
  const flags = new Map([["when", when]]);
  const choose = (title: string) => () => ctx.ui.select(title, timings[when].actions);
  const enter = (title: string) => () => ctx.ui.input(title);
  const isForTools = when.startsWith("tool_");
  const judged = (step: ReturnType<typeof enter>) => () => (flags.has("question") ? step() : "");
  const steps = {
    ...(isForTools && { tools: enter("Tools, such as bash, read, write, edit (optional)") }),
    ...(isForTools && { "path-prefix": enter("Path prefix (optional)") }),
    contains: enter("Contains (optional)"),
    question: enter("A yes/no question for the judge (optional)"),
    action: choose("Action"),
    threshold: judged(enter("Threshold, from 0 to 1 (optional)")),
    "on-error": judged(choose("If the judge fails")),
    message: enter("Message"),
    id: enter("Id"),
  };
  for (const [flag, step] of Object.entries(steps)) {
    const answer = await step();
    if (answer === undefined) return undefined;
    if (answer.trim()) flags.set(flag, answer.trim());
  }
  return [...flags].map(([flag, value]) => `--${flag}=${value}`);
}

async function runSlashCommand(line: string, ctx: ExtensionContext): Promise<string[]> {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const [action = "status", ...rest] = words.map((word) => word.replace(/(["'])(.*?)\1/gs, "$2"));
  // Every event reads the config afresh, so there is only its validity to report.
  if (action === "reload") return runGuard(["status"], ctx);
  if (REPORTS.includes(action)) return runGuard([action, ...rest], ctx);
  if (!CHANGES.includes(action)) {
    const usage = `/vglint ${[...REPORTS, ...CHANGES].join("|")}`;
    throw new Error(`Use ${usage}. For the rest, run \`vglint guard\` in a terminal.`);
  }
  if (!ctx.isIdle()) throw new Error("vglint: wait until the agent is idle to change the guard.");
  if (rest.length || !ctx.hasUI || !["add", "config"].includes(action)) {
    return runGuard([action, ...rest], ctx);
  }
  if (action === "add") {
    const flags = await askForRule(ctx);
    return flags ? runGuard(["add", ...flags], ctx) : ["Nothing was changed."];
  }
  let text: string | undefined = (await runGuard(["config"], ctx))[0];
  while ((text = await ctx.ui.editor("Your vglint config", text)) !== undefined) {
    try {
      return await runGuard(["config", "--stdin"], ctx, text);
    } catch (error) {
      tell(ctx, (error as Error).message, "error");
    }
  }
  return ["Nothing was changed."];
}

export default function (pi: ExtensionAPI) {
  const request = watchStages(pi);
  const originals = new Map<string, string | null | undefined>();
  let isRepeat = false;
  const note = (content: string) => ({ customType: "vglint", content, display: true });
  const advise = ({ warn }: Reply, deliverAs: "steer" | "nextTurn") => {
    if (warn) pi.sendMessage(note(warn), { deliverAs });
  };

  pi.registerCommand("vglint", {
    description: "Look at the guard, and set your own rules for it",
    getArgumentCompletions: (prefix) =>
      [...REPORTS, ...CHANGES]
        .filter((name) => name.startsWith(prefix))
        .map((name) => ({ value: name, label: name })),
    handler: (line, ctx) =>
      runSlashCommand(line, ctx).then(
        (printed) => tell(ctx, printed.join("").trim(), "info"),
        (error) => tell(ctx, error.message, "error"),
      ),
  });

  pi.on("session_start", async ({ type }, ctx) => advise(await consult({ type }, ctx), "nextTurn"));
  pi.on("session_shutdown", async ({ type }, ctx) => void (await consult({ type }, ctx)));

  pi.on("input", async ({ type, text, streamingBehavior }, ctx) => {
    isRepeat = false;
    const reply = await consult({ type, text }, ctx);
    const refusal = await refusalIn(reply, ctx);
    if (refusal) {
      tell(ctx, refusal, "error");
      return { action: "handled" };
    }
    Object.assign(request, { text, watch: reply.watch ?? [] });
    advise(reply, streamingBehavior ? "steer" : "nextTurn");
    return { action: "continue" };
  });

  pi.on("tool_call", async ({ type, toolName, toolCallId, input }, ctx) => {
    const requests = latestRequests(ctx);
    const reply = await consult({ type, toolName, toolCallId, input, requests }, ctx);
    const reason = await refusalIn(reply, ctx);
    if (reason) return { block: true, reason };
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
