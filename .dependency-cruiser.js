// In each list a folder may import only from itself and the folders before it.
const mainFolders = [
  'contract',
  'statistics',
  'numerics',
  'kernels',
  'expressions',
  'frames',
  'io',
  'store',
  'selection',
  'inspection',
  'models',
  'metrics',
  'learners',
  'validation',
  'features',
  'review',
  'formats',
  'jobs',
  'engine',
  'shell',
];
const rendererFolders = [
  'theme',
  'controls',
  'marks',
  'plots',
  'session',
  'screens',
  'help',
  'app',
  'report',
];

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const layers = (root, folders) =>
  folders
    .slice(0, -1)
    .map((folder, index) =>
      forbid(
        `${folder}-imports-a-later-folder`,
        { path: `^${root}/${folder}/` },
        { path: `^${root}/(${folders.slice(index + 1).join('|')})/` },
      ),
    );

export default {
  forbidden: [
    ...layers('src-main', mainFolders),
    ...layers('src-renderer', rendererFolders),
    forbid('cycle', {}, { circular: true, viaOnly: { pathNot: 'node_modules' } }),
    forbid(
      'renderer-imports-only-the-contract-and-statistics',
      { path: '^src-renderer/' },
      { path: '^src-main/(?!contract/|statistics/)' },
    ),
    forbid(
      'results-without-their-freshness',
      { pathNot: '^src-renderer/session/' },
      { path: '^src-renderer/session/results\\.svelte\\.ts$' },
    ),
    forbid('main-imports-the-renderer', { path: '^src-main/' }, { path: '^src-renderer/' }),
    forbid(
      'node-in-the-window',
      { path: '^(src-renderer|src-main/contract|src-main/statistics)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid('duckdb-outside-io', { pathNot: '^src-main/io/' }, { path: 'node_modules/@duckdb/' }),
    forbid(
      'training-loads-duckdb',
      { path: '^src-main/(models|metrics|learners|validation|features|review)/' },
      { path: '^src-main/(io|store|selection|inspection)/' },
    ),
    forbid(
      'addon-outside-kernels',
      { pathNot: '^src-main/kernels/' },
      { path: '^src-main/kernels/addon\\.ts$' },
    ),
    forbid(
      'electron-outside-its-shell',
      { pathNot: '^src-main/shell/electron/' },
      { path: 'node_modules/electron/' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'svelte', 'node', 'default'],
    },
  },
};
