import type { Stored } from './migration.ts';

/** The last program of version 1 had these kinds of run at their first version, and all others at their second. */
const AT_FIRST_VERSION = [
  'components',
  'correlate',
  'modelCopy',
  'rank',
  'redundancy',
  'screenPairs',
  'treeView',
];

/** Version 1 kept the version of a run's kind only within its ID. */
export const withRunVersions = (index: Stored): Stored => ({
  ...index,
  runs: index.runs.map((run: Stored) => ({ ...run, version: AT_FIRST_VERSION.includes(run.kind) ? 1 : 2 })),
});
