import { resolve } from 'node:path';
import fc from 'fast-check';
import { isWindows } from './system.ts';

fc.configureGlobal({ seed: 20270102 });
// Copied commands are run in the shell that Node starts.
process.env.SEPARATRIX_SHELL = isWindows ? 'cmd' : 'sh';
process.env.SEPARATRIX_CACHE ??= resolve(import.meta.dirname, '../../.cache/tests');
