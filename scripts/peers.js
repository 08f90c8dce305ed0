// The programs that benchmarks and reference tests compare with. The product never needs them.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// By the variable that names each one's prefix. They are apart, as ROOT and R hold back Python and its libraries.
const environments = {
  SEPARATRIX_PEERS: [
    'xgboost=*=cpu*',
    'lightgbm=*=cpu*',
    'scikit-learn',
    'scipy',
    'uproot',
    'pandas',
    'pyarrow',
    'openpyxl',
    'python-calamine',
  ],
  SEPARATRIX_ROOT: ['root_base'],
  SEPARATRIX_R: ['r-boruta'],
};

function install(prefix, packages) {
  const stamp = join(prefix, '.complete');
  if (existsSync(stamp)) return;
  rmSync(prefix, { recursive: true, force: true });
  const create = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  if (spawnSync('micromamba', [...create, ...packages], { stdio: ['ignore', 2, 2] }).status !== 0) {
    console.error(
      'The peers could not be installed. Install micromamba, or set SEPARATRIX_PEERS to a prefix that has them.',
    );
    process.exit(1);
  }
  writeFileSync(stamp, '');
}

/** Points each variable that is not set at a conda-forge environment under .cache, made on first use. */
export function provide(wanted) {
  for (const [variable, packages] of Object.entries(wanted)) {
    if (process.env[variable]) continue;
    const prefix = fileURLToPath(new URL(`../.cache/${variable.toLowerCase()}`, import.meta.url));
    install(prefix, packages);
    process.env[variable] = prefix;
  }
}

/** Whoever sets SEPARATRIX_PEERS has chosen their own, and gets none installed. */
export function providePeers() {
  if (!process.env.SEPARATRIX_PEERS) provide(environments);
}
