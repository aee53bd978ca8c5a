// Sends requests to the server, and unpacks its binary responses.

/** @import { Responses, BinaryResponse } from "./types.js" */

import { report } from "./panels/messages.js";

/**
 * @template {keyof Responses} Name
 * @param {Name} name
 * @param {object} [body]
 * @returns {Promise<BinaryResponse<Responses[Name]>>}
 */
export async function request(name, body = {}) {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  const bytes = await response.arrayBuffer();
  const headEnd = 4 + new DataView(bytes).getUint32(0, true);
  const head = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, headEnd - 4)));
  const buffers = Object.entries(head.buffers).map(([buffer, [start, end]]) => [
    buffer,
    new Uint8Array(bytes, headEnd + start, end - start),
  ]);
  return { value: head.value, buffers: Object.fromEntries(buffers) };
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export const floats = (bytes) => new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);

/** @param {Uint8Array<ArrayBuffer>} bytes */
export const words = (bytes) => new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);

/** @type {Set<unknown>} */
const tasks = new Set();

/**
 * Marks the page as busy while any task is.
 * @param {unknown} task
 * @param {boolean} isBusy
 */
export function setBusy(task, isBusy) {
  if (isBusy) tasks.add(task);
  else tasks.delete(task);
  document.body.ariaBusy = String(tasks.size > 0);
}

/**
 * Runs `work`, and shows in the page whatever it throws.
 * @param {() => Promise<unknown>} work
 */
export async function attempt(work) {
  const task = Symbol();
  setBusy(task, true);
  await work().catch(report);
  setBusy(task, false);
}

/**
 * A function that starts `work`. Calls that come while it runs make it run once more, so that a drag
 * never queues up stale requests and responses never arrive out of order.
 * @param {() => Promise<unknown>} work
 */
export function latest(work) {
  let isRunning = false;
  let isWanted = false;
  return () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    attempt(async () => {
      while (isWanted) {
        isWanted = false;
        await work().catch(report);
      }
      isRunning = false;
    });
  };
}
