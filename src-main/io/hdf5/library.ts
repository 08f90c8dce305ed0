// The only module that loads h5wasm. It gives no way to its table of functions, so we watch it being instantiated.
import type * as H5wasm from 'h5wasm/node';

type Compiled = (...numbers: number[]) => number;

interface FunctionTable {
  get(pointer: number): Compiled;
  set(pointer: number, replacement: Compiled): void;
}

/** TypeScript declares it only for browsers. */
declare const WebAssembly: {
  instantiate(
    code: Uint8Array,
    imports: object,
  ): Promise<{
    instance: { exports: Record<string, Compiled> & { __indirect_function_table: FunctionTable } };
  }>;
};

const { instantiate } = WebAssembly;
let functions: FunctionTable;
WebAssembly.instantiate = async (code, imports) => {
  const made = await instantiate(code, imports);
  // Another file's reader may be loading a module too.
  if ('H5open' in (made.instance?.exports ?? {})) functions = made.instance.exports.__indirect_function_table;
  return made;
};
const h5wasm = await import('h5wasm/node');
export const library = await h5wasm.ready;
WebAssembly.instantiate = instantiate;

// Otherwise a read that fails is only printed, and leaves whatever was in memory.
library.activate_throwing_error_handler();

// A read may leave its memory as it was, where it fails or where nothing was ever written. h5wasm would then take what
// was there for values, or for pointers to free.
const { _malloc: allocate } = library;
library._malloc = (size) => {
  const at = allocate(size) >>> 0;
  if (at !== 0) library.HEAPU8.fill(0, at, at + size);
  return at;
};

export const { Dataset, File, Group } = h5wasm;
export type Dataset = H5wasm.Dataset;
export type File = H5wasm.File;
export type Group = H5wasm.Group;

/** The table takes only compiled functions. This is `(module (func (export "f") (import "m" "f") (param i32 ×6) (result i32)))`. */
const PASS_ON = ['0061736d01000000', '010b0160067f7f7f7f7f7f017f', '020701016d01660000', '07050101660000'];

/** Puts our function in the place of one of the library's that takes six integers and gives one. */
export async function replaceFunction(
  pointer: number,
  make: (original: Compiled) => Compiled,
): Promise<void> {
  const code = Buffer.from(PASS_ON.join(''), 'hex');
  const { instance } = await instantiate(code, { m: { f: make(functions.get(pointer)) } });
  functions.set(pointer, instance.exports.f);
}
