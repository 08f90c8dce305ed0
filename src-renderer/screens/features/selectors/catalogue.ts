import { offered } from '../../../session/query.svelte.ts';

export const selectors = offered('selectors');
