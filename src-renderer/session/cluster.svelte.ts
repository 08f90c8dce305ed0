import { clusterSchema } from '../../src-main/contract/cluster.ts';
import { isNetworkPath } from '../../src-main/contract/session.ts';
import { offered } from './query.svelte.ts';
import { remembered } from './remembered.svelte.ts';

export const schedulers = offered('schedulers');

const settingsSchema = clusterSchema.partial().refine(({ folder = '' }) => !isNetworkPath(folder));

/** One set of settings serves every kind of work. */
export const clusterForm = remembered('cluster', { settings: settingsSchema.catch({}) }, { isWork: true });
