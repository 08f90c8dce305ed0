// Each component of this folder is one diagnostic, which the Review tab and the report both show.
import type { Component } from 'svelte';
import { diagnostics } from '../../../../src-main/contract/diagnostics.ts';
import type { ReviewSection } from '../../../session/diagnostics.ts';

const components = Object.values(
  import.meta.glob<{ default: Component; section: ReviewSection }>('./*.svelte', { eager: true }),
);

/** They are in the order in which the diagnostics are declared. */
export const reviewSections = Object.keys(diagnostics).flatMap((name) =>
  components
    .filter(({ section }) => section.diagnostic === name)
    .map(({ section, default: View }) => ({ ...section, View })),
);
