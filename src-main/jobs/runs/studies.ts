// These runs study a trained model.
import { findNode } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import { requireClassifier } from '../../contract/runs/train.ts';
import type { CountingWindow } from '../../contract/working-points.ts';
import { hasBothClasses } from '../../frames/classes.ts';
import { targetKind } from '../../frames/frame.ts';
import { thinRows } from '../../frames/sampling.ts';
import { centralRange } from '../../metrics/histograms.ts';
import { metricFor } from '../../metrics/index.ts';
import { compareAucs } from '../../metrics/performance.ts';
import { scoredEvents } from '../../metrics/scored.ts';
import { windowTable } from '../../metrics/window.ts';
import { margins } from '../../models/score.ts';
import { treeInputs, viewOfTree } from '../../models/trees-view.ts';
import { allRows } from '../../numerics/rows.ts';
import { blindFrom } from '../../review/blinding.ts';
import { loneFeatures } from '../../review/lone-features.ts';
import { mismodelling } from '../../review/mismodelling.ts';
import { sculpting } from '../../review/sculpting.ts';
import { responseOf } from '../../validation/response.ts';
import { measureRival } from '../../validation/rivals.ts';
import { dependence, efficiencyCurve, type Judged } from '../../validation/studies.ts';
import type { FamilyCode, RunContext } from './context.ts';
import {
  isTestedOn,
  judgedPart,
  predictedBy,
  storedMargins,
  storedModel,
  trainingMargins,
} from './model-folder.ts';
import { shapleyCode } from './shapley.ts';

function judged({ frames, used: [model] }: RunContext<never>): Judged {
  const part = judgedPart(frames);
  return { frame: frames[part], margins: storedMargins(model.folder, part) };
}

const DRAWN_EVENTS_PER_CLASS = 500;

export const code: FamilyCode<'studies'> = {
  ...shapleyCode,

  compareModels: (_, { frames: { test }, used }) => {
    if (!hasBothClasses(test)) throw new InputError('Comparing models needs test events of both classes.');
    if (!used.every(({ folder }) => isTestedOn(folder, test))) {
      throw new InputError(
        'These two models were tested on different events. Train the older one again to compare them.',
      );
    }
    const [first, second] = used.map(({ folder }) => {
      if (targetKind(test) === 'binary') return scoredEvents(test, storedMargins(folder, 'test'));
      return predictedBy(storedModel(folder), test);
    });
    return compareAucs(first, second, metricFor(test));
  },

  rivals: ({ names }, context) => {
    const model = { part: judgedPart(context.frames), margins: judged(context).margins };
    return names.map((name) => measureRival(name, model, context));
  },

  response: (input, { frames, used: [{ folder }] }) => {
    const [model, frame] = [storedModel(folder), frames[judgedPart(frames)]];
    if (model.target?.kind !== 'values')
      throw new InputError('Only a regression has a response and a resolution.');
    return responseOf(predictedBy(model, frame), frame, frames.train, input);
  },

  efficiencyCurve: ({ column, cut, bins }, context) => efficiencyCurve(judged(context), column, cut, bins),

  dependence: ({ features }, { frames, used: [model] }) => {
    const { classifier, target } = storedModel(model.folder);
    const category = findNode(model.result.design, 'category')?.column;
    return dependence(classifier, frames.train, features, category, target);
  },

  loneFeatures: (_, { frames }) => loneFeatures(frames.train),

  sculpting: ({ cut, spectators, of }, context) => {
    const events = judged(context);
    const { features } = context.used[0].result;
    return spectators.map((spectator) => sculpting(events, spectator, cut, features, of));
  },

  windowYields: ({ window }, { frames: { train, test }, used: [{ folder }], ...context }) => {
    const table = windowTable.bind(null, window as CountingWindow);
    return {
      train: table([train, test], trainingMargins(folder, train), context),
      test: hasBothClasses(test) ? table([test, train], storedMargins(folder, 'test'), context) : null,
    };
  },

  flatness: async ({ variables, classes }, context) => {
    const { flatnessOf } = await import('../../validation/flatness.ts');
    const [{ folder, result }] = context.used;
    const model = { design: result.design, classifier: storedModel(folder).classifier };
    return flatnessOf(model, judged(context), variables, classes);
  },

  mismodelling: ({ cut }, context) => {
    const { data } = context.frames;
    const { classifier } = storedModel(context.used[0].folder);
    const events = { simulation: judged(context), data: { frame: data, margins: margins(classifier, data) } };
    const limit = cut === null ? null : blindFrom(requireClassifier(context.used[0].result), cut);
    return mismodelling(events, limit, context);
  },

  treeView: ({ index }, { used: [{ folder, result }] }) =>
    viewOfTree(storedModel(folder).classifier, result.features, index),

  treeEvents: ({ index, features }, { frames: { train }, used }) => {
    const ofClass = (label: number): number[] => [
      ...thinRows(
        allRows(train.rowCount).filter((row) => train.labels[row] === label),
        DRAWN_EVENTS_PER_CLASS,
      ),
    ];
    const rows = Uint32Array.from([...ofClass(0), ...ofClass(1)]).sort();
    const values = treeInputs(storedModel(used[0].folder).classifier, index, features, train, rows);
    return {
      ranges: values.map((column) => centralRange(column, 0.005)),
      events: [...rows]
        .map((row, at) => ({ signal: train.labels[row] === 1, values: values.map((column) => column[at]) }))
        .filter((event) => event.values.every(Number.isFinite)),
    };
  },
};
