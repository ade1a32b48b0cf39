// Runs a WebAssembly test binary under Node's WASI: `node scripts/wasi.mjs test.wasm [arguments]`.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, env: process.env });
// std names these and Debian's wasi-libc lacks them. No thread starts, so nothing may call them.
const noThreads = () => { throw new Error("a thread was joined or detached, but none can exist"); };
const env = { pthread_join: noThreads, pthread_detach: noThreads };
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), { ...wasi.getImportObject(), env });
process.exitCode = wasi.start(instance);
