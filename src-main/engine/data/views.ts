import { setTimeout } from 'node:timers/promises';
import type { ViewApi } from '../../contract/data/calls.ts';
import { PACKED_SCALE, type PackedCorrelations } from '../../contract/packed-correlations.ts';
import type { Correlations } from '../../contract/runs/features/structure.ts';
import type { Events } from '../../selection/events.ts';
import { defineFormula } from '../../contract/data/edits.ts';
import { dataFindings } from '../../inspection/findings/index.ts';
import { labelChoice } from '../../inspection/guesses/label.ts';
import { particleView } from '../../inspection/particles/ingredients.ts';
import { usualVariations } from '../../inspection/guesses/usual-variations.ts';
import { parseSampleTable, readSampleTable } from '../../inspection/sample-table/read.ts';
import { tableOfSamples } from '../../inspection/sample-table/write.ts';
import { histograms, sampleHistograms } from '../../inspection/views/histograms.ts';
import { cutFlow, overview } from '../../inspection/views/overview.ts';
import { density, scatter } from '../../inspection/views/pairs.ts';
import { previewExpression } from '../../inspection/views/preview.ts';
import { routingView } from '../../inspection/views/routing.ts';
import { rowPage } from '../../inspection/views/rows.ts';
import { columnStatistics } from '../../inspection/views/statistics.ts';
import { variationEffect, variationsOverview } from '../../inspection/views/variations.ts';
import type { DataService } from './service.ts';

const SEPARATION_BINS = 40;
/** For the other requests to arrive, and for their answers to be painted. */
const [GRACE_MS, PAINT_MS] = [30, 100];

export function packCorrelations({ matrix, ...rest }: Correlations): PackedCorrelations {
  const values = new Int16Array((matrix.length * (matrix.length + 1)) / 2);
  let at = 0;
  matrix.forEach((row, a) => {
    for (let b = 0; b <= a; b++) values[at++] = Math.round(row[b] * PACKED_SCALE);
  });
  return { ...rest, triangle: Buffer.from(values.buffer).toString('base64') };
}

export function viewApi(data: DataService): ViewApi {
  const read = <T>(use: (events: Events) => Promise<T>): Promise<T> =>
    data.read(data.services.session.analysis, {}, use);
  const drawing = new Set<Promise<unknown>>();
  const view = <T>(use: (events: Events) => Promise<T>): Promise<T> => {
    const drawn = read(use);
    drawing.add(drawn);
    return drawn.finally(() => drawing.delete(drawn));
  };
  return {
    overview: () => view(overview),
    sampleTable: async ({ path, text }) => {
      if (path !== undefined) return readSampleTable(path);
      if (text === undefined) return tableOfSamples(data.services.session.analysis);
      return parseSampleTable(text, { title: 'The pasted text', folder: process.cwd() });
    },
    columnStatistics: ({ columns }) => view((events) => columnStatistics(events, columns)),
    labelValues: ({ column, formula }) =>
      view((events) =>
        labelChoice(
          formula === undefined ? events : events.edited(defineFormula(events.analysis, column, formula)),
          column,
        ),
      ),
    histograms: ({ columns, bins }) => view((events) => histograms(events, columns, bins)),
    separations: async ({ columns }) =>
      (await view((events) => histograms(events, columns, SEPARATION_BINS))).map(
        (drawn) => drawn?.separation ?? null,
      ),
    sampleHistograms: ({ column, bins, range }) =>
      view((events) => sampleHistograms(events, column, bins, range)),
    density: ({ x, y, bins }) => view((events) => density(events, x, y, bins)),
    scatter: ({ columns, limit }) => view((events) => scatter(events, columns, limit)),
    rowPage: ({ columns, offset, limit }) => view((events) => rowPage(events, columns, offset, limit)),
    variations: () => read(async (events) => variationsOverview(events)),
    usualVariations: () => read(async (events) => usualVariations(events)),
    variationEffect: ({ name }) => read((events) => variationEffect(events, name)),
    routing: () => read(routingView),
    massView: () => view(async (events) => (await import('./from-data.ts')).massView(events)),
    cutFlow: () => view(cutFlow),
    previewExpression: ({ expression }) => view((events) => previewExpression(events, expression)),
    particles: () => view(particleView),
    dataFindings: async () => {
      // The window asks for everything at once after an edit, and its plots come first.
      await setTimeout(GRACE_MS);
      if (drawing.size > 0) await Promise.allSettled(drawing).then(() => setTimeout(PAINT_MS));
      return read(async (events) => [
        ...(events.analysis.fromData ? await (await import('./from-data.ts')).fromDataFindings(events) : []),
        ...(await dataFindings(events)),
      ]);
    },
  };
}
