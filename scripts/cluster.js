// Runs the tests of batch systems. They start a Slurm of their own, and this installs HTCondor's client.
import { provide } from './peers.js';
import { run } from './run.js';

provide({ SEPARATRIX_HTCONDOR: ['htcondor-utils'] });
// The tests spend much of their time waiting for the scheduler.
run('npx', ['vitest', 'run', 'test/cluster', '--maxConcurrency', '8']);
run('npx', ['playwright', 'test', '--config', 'test/cluster']);
