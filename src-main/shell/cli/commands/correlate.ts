import {
  type Components,
  type Correlations,
  hasSides,
  type Population,
} from '../../../contract/runs/features/structure.ts';
import type { Command } from '../command.ts';
import { loadData } from '../setup.ts';
import { fixed, paragraphs, table } from '../text.ts';

const SHOWN_PAIRS = 25;
const SHOWN_COMPONENTS = 10;

function strongestPairs(titles: string[], results: Correlations[]): string {
  const [{ names, matrix }] = results;
  const count = (names.length * (names.length - 1)) / 2;
  // Only the strongest so far are kept, as sorting every pair of 2,000 features takes seconds.
  const strongest: { a: number; b: number; size: number }[] = [];
  for (let b = 0; b < names.length; b++) {
    for (let a = 0; a < b; a++) {
      const size = Math.abs(matrix[b][a]);
      if (strongest.length === SHOWN_PAIRS && size <= strongest[SHOWN_PAIRS - 1].size) continue;
      strongest.push({ a, b, size });
      strongest.sort((first, second) => second.size - first.size).splice(SHOWN_PAIRS);
    }
  }
  const rows = strongest.map(({ a, b }) => [
    names[a],
    names[b],
    ...results.map((result) => fixed(result.matrix[a][b], 3)),
  ]);
  return paragraphs(
    table(['Feature', 'Feature', ...titles], rows),
    count > SHOWN_PAIRS && `The strongest ${SHOWN_PAIRS} of ${count} pairs. --json gives the whole matrix.`,
  );
}

function componentTable({ names, variances, total, loadings }: Components): string {
  let explained = 0;
  const rows = loadings.slice(0, SHOWN_COMPONENTS).map((loading, index) => {
    const leading = [...names.keys()].sort((a, b) => Math.abs(loading[b]) - Math.abs(loading[a])).slice(0, 3);
    const shares = [variances[index], (explained += variances[index])].map(
      (part) => `${fixed((100 * part) / total, 1)}%`,
    );
    return [
      index + 1,
      ...shares,
      leading.map((column) => `${names[column]} ${fixed(loading[column], 2)}`).join(', '),
    ];
  });
  return table(['Component', 'Variance', 'Cumulative', 'Largest loadings'], rows);
}

export const correlate: Command<'correlate'> = async (engine, flags) => {
  const { method, among, pca } = flags;
  await loadData(engine, flags, { needsClasses: among !== undefined && among !== 'both' });
  const byClass = among === undefined && hasSides(engine.session.analysis);
  const populations: Population[] = byClass ? ['both', 'signal', 'background'] : [among ?? 'both'];
  const results: Correlations[] = [];
  for (const population of populations)
    results.push((await engine.runs.complete('correlate', { method, among: population })).result);
  const components = pca ? (await engine.runs.complete('components', {})).result : undefined;

  const [main, signal, background] = results;
  const notes = [...new Set(results.flatMap((result) => result.notes))];
  const titles = byClass ? ['Both', 'Signal', 'Background'] : ['Correlation'];
  return {
    json: {
      ...main,
      notes,
      signal: signal?.matrix,
      background: background?.matrix,
      pca: components && { ...components, events: undefined },
    },
    text: paragraphs(strongestPairs(titles, results), ...notes, components && componentTable(components)),
  };
};
