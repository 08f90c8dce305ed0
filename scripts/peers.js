// The programs that benchmarks and reference tests compare with. The product never needs them.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const packages = [
  'xgboost=*=cpu*',
  'lightgbm=*=cpu*',
  'scikit-learn',
  'scipy',
  'uproot',
  'pandas',
  'pyarrow',
];

/** Sets SEPARATRIX_PEERS, if it is not set, to a conda-forge environment under .cache, made on first use. */
export function providePeers() {
  if (process.env.SEPARATRIX_PEERS) return;
  const prefix = fileURLToPath(new URL('../.cache/peers', import.meta.url));
  process.env.SEPARATRIX_PEERS = prefix;
  if (existsSync(join(prefix, 'bin/python'))) return;
  const create = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  if (spawnSync('micromamba', [...create, ...packages], { stdio: ['ignore', 2, 2] }).status === 0) return;
  console.error(
    'The peers could not be installed. Install micromamba, or set SEPARATRIX_PEERS to a prefix that has them.',
  );
  process.exit(1);
}
