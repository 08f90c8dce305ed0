import { resolve } from 'node:path';
import fc from 'fast-check';

fc.configureGlobal({ seed: 20270102 });
process.env.SEPARATRIX_CACHE ??= resolve(import.meta.dirname, '../../.cache/tests');
