import { lasting, Query } from '../../../session/query.svelte.ts';

export const selectors = lasting(
  () =>
    new Query(
      'selectors',
      () => ({}),
      () => null,
    ),
);
