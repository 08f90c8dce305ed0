// Runs the tests that compare with the real peers, which it installs first.
import { startVitest } from 'vitest/node';
import { providePeers } from './peers.js';

providePeers();
await startVitest('test', ['test/reference'], { run: true });
