/* eslint-disable @typescript-eslint/no-require-imports -- only CommonJS can be preloaded into workers */
// Preloaded, it writes a sample of a process's calls to the addon into the folder that RECORDED_CALLS names.
// Calls that share handles go into one script, and any other into a script of its own.
const { createHash } = require('node:crypto');
const { existsSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { isAbsolute, join } = require('node:path');
const { isExternal } = require('node:util').types;
const { serialize } = require('node:v8');
const { threadId } = require('node:worker_threads');
const { copyOf, isTyped, mapLeaves, placesIn } = require('./values.cjs');

const MAX_OF_A_KIND = 2;
/** A process that fits one model for each loss says so, as all its fits would count as one kind. */
const MAX_FITS = Number(process.env.RECORDED_FITS ?? MAX_OF_A_KIND);

const counts = new Map();
/** Gives the number of the call that made each handle. */
const handles = new Map();
let callCount = 0;

function isWanted(kind) {
  counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return counts.get(kind) <= (kind.startsWith('openTreeFit') ? MAX_FITS : MAX_OF_A_KIND);
}

function write(script, number, call) {
  const folder = join(process.env.RECORDED_CALLS, `${process.pid}-${threadId}-${script}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, String(number).padStart(6, '0')), serialize({ number, ...call }));
}

/** A command's working files are gone by the time of the replay. */
function keptCopy(path) {
  const content = readFileSync(path);
  const copy = join(process.env.RECORDED_CALLS, '..', createHash('sha256').update(content).digest('hex'));
  if (!existsSync(copy)) writeFileSync(copy, content);
  return copy;
}

function portable(value) {
  if (typeof value === 'function') return undefined;
  if (isExternal(value)) return `handle ${handles.get(value)}`;
  return typeof value === 'string' && isAbsolute(value) && existsSync(value)
    ? keptCopy(value)
    : copyOf(value);
}

function recorded(name, kernel) {
  return (...args) => {
    const values = placesIn(args).map(({ value }) => value);
    const given = values.filter(isExternal).map((handle) => handles.get(handle));
    const elements = values.filter(isTyped).reduce((sum, { length }) => sum + length, 1);
    const kind = `${name} ${given.length > 0 ? given : Math.round(Math.log(elements) / 2)}`;
    if (given.includes(undefined) || !isWanted(kind)) return kernel(...args);

    const call = { name, args: mapLeaves(args, portable) };
    const result = kernel(...args);
    const number = callCount++;
    if (isExternal(result)) handles.set(result, number);
    write(isExternal(result) || given.length > 0 ? 'handles' : number, number, call);
    return result;
  };
}

const { dlopen } = process;
process.dlopen = (module, path, ...flags) => {
  dlopen(module, path, ...flags);
  if (!/separatrix[\w-]*\.node$/.test(path)) return;
  for (const [name, kernel] of Object.entries(module.exports)) module.exports[name] = recorded(name, kernel);
};
