// Runs the tests of exports in the programs that will read them, which it installs first.
import { startVitest } from 'vitest/node';
import { provide } from './peers.js';

provide({
  SEPARATRIX_CONSUMERS: [
    'onnxruntime=*=*cpu',
    'onnx',
    'xgboost=*=cpu*',
    'scikit-learn',
    'pyhf',
    'iminuit',
    'uproot',
  ],
  SEPARATRIX_ROOT: ['root_base'],
});
await startVitest('test', ['test/consumers'], { run: true });
