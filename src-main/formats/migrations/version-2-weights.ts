import type { Stored } from './migration.ts';

/** Version 1 divided a cross-section by the whole weight of the entries, and passed over a tree's own weight. */
export function keepYields(analysis: Stored): Stored {
  const samples = analysis.samples?.map((sample: Stored) => {
    const { scale, sources, weight } = sample;
    const isSummed = scale?.kind === 'crossSection' && scale.sumOfWeights === null;
    return {
      ...sample,
      ...(isSummed && { scale: { ...scale, sumOfWeights: weight ?? analysis.weight ?? '1' } }),
      ...(sources.some(({ tree, path }: Stored) => tree !== null || path.endsWith('.root')) && {
        ignoreTreeWeight: true,
      }),
    };
  });
  return samples ? { ...analysis, samples } : analysis;
}
