// Compiles the core once, and starts the light instance that checks input and lays out figures.

import { XzReadableStream } from "xz-decompress";
import start from "#wasm";
import { fromBase64 } from "./packing.ts";

let loading: Promise<WebAssembly.Module> | undefined;

export function loadWasm(): Promise<WebAssembly.Module> {
  loading ??= load();
  return loading;
}

async function load(): Promise<WebAssembly.Module> {
  try {
    const unpacked = new XzReadableStream(new Blob([fromBase64(PACKED_WASM)]).stream());
    const module = await WebAssembly.compile(await new Response(unpacked).arrayBuffer());
    await start({ module_or_path: module });
    return module;
  } catch (cause) {
    throw new Error(
      "glasslab cannot start its WebAssembly here. It needs SIMD (Chrome 123, Firefox 125, Safari 17.5 or later) " +
        `and, under a Content Security Policy, 'wasm-unsafe-eval' in script-src. The browser said: ${cause}`,
      { cause },
    );
  }
}
