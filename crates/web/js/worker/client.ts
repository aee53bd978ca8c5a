// A worker as its owner sees it, in a page or in Node.

import type { WorkerOptions } from "../bake-values.js";
import { instance } from "../call.js";
import { NavMeshError } from "../errors.js";
import { node } from "../files.js";
import type { Reply, Request, Tasks } from "./tasks.js";

interface Thread {
  postMessage(request: Request): void;
  terminate(): unknown;
  /** In Node, whether it keeps the process alive. */
  ref?(): void;
  unref?(): void;
}

/** A name that bundlers do not follow, which would ship the script a second time. */
const scriptUrl = (name: string): URL => new URL(name, import.meta.url);

function start(receive: (reply: Reply) => void): Thread {
  const fail = ({ message }: { message?: string }): void =>
    receive({ error: { code: "worker", message: `the worker failed: ${message ?? "worker.js could not be loaded"}` } });
  if (node) {
    const thread = new (node("node:worker_threads").Worker)(scriptUrl("./worker.js"), { execArgv: [] });
    return thread.on("message", receive).on("error", fail);
  }
  // Bundlers look for exactly this form.
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = fail;
  return worker;
}

/** Does one task at a time. It starts with its first, and after a failure or a `close`, starts afresh with the next. */
export class BakeWorker {
  #thread: Thread | undefined;
  #pending: { resolve(result: unknown): void; reject(reason: unknown): void; options: WorkerOptions } | undefined;

  async request<Task extends keyof Tasks>(
    task: Task,
    input: Parameters<Tasks[Task]>[0],
    options: WorkerOptions = {},
  ): Promise<ReturnType<Tasks[Task]>> {
    const [{ module }, { signal }] = [instance(), options];
    signal?.throwIfAborted();
    const thread = (this.#thread ??= this.#start());
    const abort = (): void => this.close(signal?.reason);
    signal?.addEventListener("abort", abort);
    thread.ref?.();
    try {
      return await new Promise((resolve, reject) => {
        this.#pending = { resolve, reject, options };
        thread.postMessage({ module, task, input });
      });
    } finally {
      this.#pending = undefined;
      signal?.removeEventListener("abort", abort);
      thread.unref?.();
    }
  }

  #start(): Thread {
    // Replies that were on their way when a thread ended are dropped.
    const thread: Thread = start((reply) => this.#thread === thread && this.#receive(reply));
    return thread;
  }

  #receive(reply: Reply): void {
    if ("error" in reply) return this.close(new NavMeshError(reply.error.code, reply.error.message));
    if ("result" in reply) return this.#pending?.resolve(reply.result);
    try {
      this.#pending?.options.onProgress?.(...reply.progress);
    } catch (error) {
      this.close(error);
    }
  }

  /** Ends the thread at once. A task under way rejects with `reason`. */
  close(reason?: unknown): void {
    this.#thread?.terminate();
    this.#thread = undefined;
    this.#pending?.reject(reason);
  }
}
