// The script that runs in a worker.

import { call, load } from "../call.js";
import type { NavMeshError } from "../errors.js";
import { node } from "../files.js";
import { type Reply, type Request, tasks } from "./tasks.js";

/** The least milliseconds between two reports of progress. */
const PROGRESS_INTERVAL = 15;

const port = (node?.("node:worker_threads").parentPort ?? self) as unknown as MessagePort;
const send = (reply: Reply): void => port.postMessage(reply);
let lastReport = -Infinity;

function report(done: number, total: number): void {
  if (done < total && performance.now() - lastReport < PROGRESS_INTERVAL) return;
  lastReport = performance.now();
  send({ progress: [done, total] });
}

port.onmessage = async ({ data: { module, task, input } }: MessageEvent<Request>) => {
  try {
    await load(module);
    send({ result: call(() => tasks[task](input as never, report)) });
  } catch (error) {
    const { code = "internal", message } = error as NavMeshError;
    send({ error: { code, message } });
  }
};
