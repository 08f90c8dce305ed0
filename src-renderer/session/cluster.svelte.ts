import { clusterSchema } from '../../src-main/contract/cluster.ts';
import { isNetworkPath } from '../../src-main/contract/session.ts';
import { Query } from './query.svelte.ts';
import { remembered } from './remembered.svelte.ts';

/** Call it while a component starts. */
export const findSchedulers = (): Query<'schedulers'> =>
  new Query(
    'schedulers',
    () => ({}),
    () => null,
  );

const settingsSchema = clusterSchema.partial().refine(({ folder = '' }) => !isNetworkPath(folder));

/** One set of settings serves every kind of work. */
export const clusterForm = remembered('cluster', { settings: settingsSchema.catch({}) }, { isWork: true });
