// Runs the tests of batch systems. They start a Slurm of their own, and this installs HTCondor's client.
import { provide } from './peers.js';
import { run } from './run.js';

provide({ SEPARATRIX_HTCONDOR: ['htcondor-utils'] });
run('npx', ['vitest', 'run', 'test/cluster']);
run('npx', ['playwright', 'test', '--config', 'test/cluster']);
