// Bytes from where pages and Node keep them. Node's modules are asked for at run time, so that bundlers never see them.

import { NavMeshError } from "./errors.js";
import type { Bytes } from "./values.js";

export const node: typeof process.getBuiltinModule | undefined = globalThis.process?.getBuiltinModule;

export function toUint8Array(bytes: Bytes): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new NavMeshError("invalidValue", "bytes must be a Uint8Array or an ArrayBuffer");
}

/** Opens the file that a path or a `file:` URL names in Node. Anything else is for `fetch`. */
async function openLocal(source: string | URL): Promise<Blob | undefined> {
  if (!node || /^(https?|blob|data):/.test(String(source))) return undefined;
  const path = String(source).startsWith("file:") ? new URL(source) : source;
  // Its error names the file, which that of `openAsBlob` does not.
  await node("node:fs/promises").access(path);
  return node("node:fs").openAsBlob(path);
}

async function request(url: string | URL, headers?: HeadersInit): Promise<Response> {
  const response = await fetch(url, { headers });
  // 416 is the answer to a range past the end, which gives no bytes.
  if (response.status === 416) return new Response(null, { status: 206 });
  if (!response.ok) throw new NavMeshError("io", `${url}: the server answered ${response.status}`);
  return response;
}

export async function readFile(source: string | URL): Promise<ArrayBuffer> {
  return ((await openLocal(source)) ?? (await request(source))).arrayBuffer();
}

export type ReadRange = (start: number, end: number) => Promise<Uint8Array>;

export async function openRanges(source: string | URL | Blob): Promise<ReadRange> {
  let whole = source instanceof Blob ? source : await openLocal(source);
  return async (start, end) => {
    if (!whole) {
      const response = await request(source as string | URL, { Range: `bytes=${start}-${end - 1}` });
      if (response.status === 206) return new Uint8Array(await response.arrayBuffer());
      // A server that knows no ranges sends all, once.
      whole = await response.blob();
    }
    return new Uint8Array(await whole.slice(start, end).arrayBuffer());
  };
}
