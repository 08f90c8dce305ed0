import { least } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { InputOf } from '../../contract/runs/index.ts';
import type { EventExplanation, EventPlace, shapleyRuns } from '../../contract/runs/shapley.ts';
import type { RowIdentity } from '../../frames/frame.ts';
import { sampleByClass } from '../../frames/sampling.ts';
import { margins } from '../../models/score.ts';
import { workOf } from '../../models/shapley/effort.ts';
import { Effects } from '../../models/shapley/explanation.ts';
import { explain, methodOf } from '../../models/shapley/index.ts';
import { withReference } from '../../models/shapley/reference.ts';
import { allRows, filterRows } from '../../numerics/rows.ts';
import { scoreOf } from '../../statistics/scores.ts';
import type { FamilyCode, RunContext } from './context.ts';
import { judgedPart, storedMargins, storedModel } from './model-folder.ts';

type Context = RunContext<never>;

/** The summary has as many events as so many multiplications explain, which take a second or two. */
const SUMMARY_WORK = 2e10;
const SUMMARY_EVENTS = { least: 40, most: 1000 };
const DRAWN_FEATURES = 50;

const explainable = ({ frames, used: [model] }: Context): Classifier =>
  withReference(storedModel(model.folder).classifier, frames.train);

const placeOf = ({ sources, entries, objects }: RowIdentity, row: number): EventPlace => ({
  source: sources[row],
  entry: entries[row],
  object: objects[row],
});

const rounded = (value: number): number => Number(value.toPrecision(7));
const inputOf = (value: number): number | null => (Number.isFinite(value) ? rounded(value) : null);

function findEvent(
  wanted: InputOf<'explainEvent'>,
  context: Context,
): { part: EventExplanation['part']; row: number } {
  const { frames, used } = context;
  const { source, entry, object, score, part = judgedPart(frames) } = wanted;
  if (score !== undefined) {
    const [stored, { labels }] = [storedMargins(used[0].folder, part), frames[part]];
    const suits = (row: number): boolean =>
      !wanted.class || labels[row] === Number(wanted.class === 'signal');
    const row = least(filterRows(allRows(stored.length), suits), (it) =>
      Math.abs(scoreOf(stored[it]) - score),
    );
    if (row === undefined) throw new InputError('The model has no such events.');
    return { part, row };
  }
  for (const own of ['test', 'train', 'data'] as const) {
    if (!(own in frames)) continue;
    const { sources, entries, objects } = frames[own].identity();
    const row = entries.findIndex(
      (it, at) => it === entry && sources[at] === source && objects[at] === object,
    );
    if (row >= 0) return { part: own, row };
  }
  throw new InputError(
    `Entry ${entry} is not among this model's events. It may fail one of its cuts, or have no class.`,
  );
}

export const shapleyCode: Pick<FamilyCode<'studies'>, keyof typeof shapleyRuns> = {
  shapley(_, context) {
    const [classifier, part] = [explainable(context), judgedPart(context.frames)];
    const frame = context.frames[part];
    const names = frame.columns.map(({ name }) => name);
    const affordable = Math.max(SUMMARY_WORK / workOf(classifier, names.length), SUMMARY_EVENTS.least);
    const rows = sampleByClass(
      frame,
      Math.floor(Math.min(affordable, SUMMARY_EVENTS.most, frame.rowCount)),
    ).sort();
    const explanation = explain(classifier, frame, rows);
    const features = new Effects(names).add(explanation).largestFirst();
    const identity = frame.identity();
    return {
      method: methodOf(classifier),
      part,
      count: rows.length,
      features,
      events: Array.from(rows, (row) => ({ ...placeOf(identity, row), signal: frame.labels[row] === 1 })),
      columns: features.slice(0, DRAWN_FEATURES).map(({ name }) => {
        const feature = names.indexOf(name);
        const inputs = frame.columns[feature].values();
        return {
          name,
          inputs: Array.from(rows, (row) => inputOf(inputs[row])),
          values: Array.from(explanation.values[feature], rounded),
          errors: Array.from(explanation.errors[feature], rounded),
        };
      }),
    };
  },

  explainEvent(wanted, context) {
    const { part, row } = findEvent(wanted, context);
    const [classifier, frame, rows] = [explainable(context), context.frames[part], Uint32Array.of(row)];
    const { base, values, errors } = explain(classifier, frame, rows);
    const features = frame.columns.map((column, at) => ({
      name: column.name,
      input: inputOf(column.values()[row]),
      value: values[at][0],
      error: errors[at][0],
    }));
    return {
      ...placeOf(frame.identity(), row),
      method: methodOf(classifier),
      sample: context.samples[frame.samples[row]],
      part,
      signal: part === 'data' ? null : frame.labels[row] === 1,
      base: base[0],
      margin: margins(classifier, frame, rows)[0],
      features: features.sort((a, b) => Math.abs(b.value) - Math.abs(a.value)),
    };
  },
};
