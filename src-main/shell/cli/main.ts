#!/usr/bin/env node
// Starts a command's child first, so that it and this process load their code side by side.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { startChildEarly } from '../../engine/start-child.ts';

const options = { threads: { type: 'string' }, help: { type: 'boolean', short: 'h' } } as const;
const { help, threads = availableParallelism() } = parseArgs({
  args: process.argv.slice(2),
  options,
  strict: false,
}).values;
const isCommand = /^[a-z]+$/.test(process.argv[2] ?? '') && !help && /^[1-9]\d{0,2}$/.test(String(threads));

// The kernels come before the child, which would only repeat their refusal with a stack trace.
void import('../../kernels/threads.ts').then(
  () => {
    const dropUnusedChild = isCommand ? startChildEarly(Number(threads)) : undefined;
    return import('./program.ts').then(({ runProgram }) => runProgram()).finally(dropUnusedChild);
  },
  (error: unknown) => {
    console.error(`error: ${(error as Error).message}`);
    process.exitCode = 2;
  },
);
