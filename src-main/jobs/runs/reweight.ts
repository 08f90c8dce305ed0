import { writeFileSync } from 'node:fs';
import { FORMAT_VERSION } from '../../contract/format-version.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import { MODEL_FORMAT } from '../../contract/model/file.ts';
import { listed } from '../../contract/wording.ts';
import { withoutCut } from '../../formats/model-file.ts';
import { weightedRows } from '../../frames/classes.ts';
import { extract } from '../../frames/sampling.ts';
import { allRows, filterRows } from '../../numerics/rows.ts';
import { reweight } from '../../validation/reweighting/index.ts';
import type { FamilyCode } from './context.ts';
import { foldedModelPath, modelPath } from './model-folder.ts';
import { FACTOR } from '../../contract/reweighting.ts';

export const code: FamilyCode<'reweight'> = {
  reweight: ({ from, to, cap }, { frames: { all }, samples, recipe, folder, seed, report }) => {
    const labelOf = samples.map((_, sample) => [from, to].findIndex((side) => side.includes(sample)));
    const rows = filterRows(
      weightedRows(all, allRows(all.rowCount)),
      (row) => labelOf[all.samples[row]] >= 0,
    );
    const own = extract(all, rows);
    const ids = all.eventIds();
    const pooled = {
      ...own,
      target: { kind: 'classes', count: 2 } as const,
      labels: Uint8Array.from(own.samples, (sample) => labelOf[sample]),
      eventIds: () => ids && BigInt64Array.from(rows, (row) => ids[row]),
    };
    const [sources, targets] = [from, to].map((side) => side.map((sample) => samples[sample]));
    const sides = { from: listed(sources), to: listed(targets) };
    const { fitted, result } = reweight(pooled, cap, sides, { seed, report });

    const text = (classifier: Classifier): string =>
      withoutCut({
        format: MODEL_FORMAT,
        version: FORMAT_VERSION,
        // The region is where it was learned, and it gives a factor anywhere.
        recipe: { ...recipe, cuts: [] },
        classifier,
        target: { kind: 'values', expression: FACTOR, cap },
        training: {
          learner: 'reweighter',
          settings: {},
          seed,
          samples: [...sources, ...targets],
          metrics: [],
        },
      });
    writeFileSync(modelPath(folder), text(fitted.portable));
    writeFileSync(foldedModelPath(folder), text(fitted.folded));
    return result;
  },
};
