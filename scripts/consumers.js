// Runs the tests of exports in the programs that will read them, which it installs first.
import { startVitest } from 'vitest/node';
import { environments, provide } from './peers.js';

const { SEPARATRIX_CONSUMERS, SEPARATRIX_ROOT } = environments;
provide({ SEPARATRIX_CONSUMERS, SEPARATRIX_ROOT });
await startVitest('test', ['test/consumers'], { run: true });
