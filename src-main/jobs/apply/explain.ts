// What `apply` writes in place of scores, when it is asked to explain them.
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { ApplyOptions } from '../../contract/data/calls.ts';
import type { Explained } from '../../contract/data/views.ts';
import { InputError } from '../../contract/errors.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { Recipe } from '../../contract/recipe.ts';
import { METHOD_NOTES } from '../../contract/runs/shapley.ts';
import { counted } from '../../contract/wording.ts';
import { freeColumnName } from '../../expressions/patterns.ts';
import { type Frame, memoryColumn, memoryFrame } from '../../frames/frame.ts';
import { columnsOf, Effects } from '../../models/shapley/explanation.ts';
import { explain, methodOf } from '../../models/shapley/index.ts';
import { COVERING_EVENTS, lacksReference, withReference } from '../../models/shapley/reference.ts';
import { randomStream } from '../../numerics/random.ts';
import { allRows } from '../../numerics/rows.ts';
import type { ColumnStore } from '../../store/queries.ts';
import { checkInputs } from './inputs.ts';
import type { MoreColumns } from './scorer.ts';
import { type Inputs, ScoringSource } from './source.ts';
import { tablesToScore } from './trees.ts';

type Options = Pick<ApplyOptions, 'paths' | 'friends' | 'renames'> & NonNullable<ApplyOptions['explain']>;

const LEAST_COMPARED = 2;

/** Gives a uniform sample of the files' rows that pass the preselection, by Vitter's algorithm R. */
async function sampleOf(
  store: ColumnStore,
  recipe: Recipe,
  { paths, friends, reference, renames }: Options,
): Promise<Frame> {
  const tables = await tablesToScore(store.catalogue, reference.length > 0 ? reference : paths, [recipe], {
    trees: [],
    friends: reference.length > 0 ? [] : friends,
    renames,
  });
  checkInputs(recipe, tables, renames);
  const columns = recipe.features.map(() => new Float32Array(COVERING_EVENTS));
  const random = randomStream(0, 'reference');
  let seen = 0;
  async function draw(inputs: AsyncIterable<Inputs>): Promise<void> {
    for await (const { rows, features, passed } of inputs) {
      for (let row = 0; row < rows; row++) {
        if (passed?.[row] === 0) continue;
        const place = seen++ < COVERING_EVENTS ? seen - 1 : Math.floor(random() * seen);
        if (place < COVERING_EVENTS) columns.forEach((column, at) => (column[place] = features[at][row]));
      }
    }
  }
  for (const table of tables.filter(({ info }) => info.entries > 0)) {
    const { entries, rows } = await ScoringSource.open(store, [
      new ScoringSource(table, recipe, renames, []),
    ]);
    await rows[0].objects?.close();
    // The two streams may share a reader, which holds on to whatever one of them has not taken.
    await Promise.all([draw(rows[0].inputs), finished(Readable.from(entries).resume())]);
  }
  if (seen < LEAST_COMPARED) {
    throw new InputError(
      `This model keeps no training events to compare with, and the files have ${counted(seen, 'event')}. Name files of typical events with --reference.`,
    );
  }
  return memoryFrame(columns.map((values) => memoryColumn('', values.subarray(0, seen))));
}

export interface Explainer {
  names: string[];
  columns: MoreColumns;
  /** It is of the rows so far. */
  summary(): Explained;
}

export async function explainerOf(
  trained: Classifier,
  recipe: Recipe,
  store: ColumnStore,
  options: Options,
): Promise<Explainer> {
  const { errors, walks, reference } = options;
  const sample = lacksReference(trained) ? await sampleOf(store, recipe, options) : undefined;
  const classifier = sample ? withReference(trained, sample) : trained;
  const method = methodOf(classifier);
  const notes = [METHOD_NOTES[method]];
  if (sample) {
    notes.push(
      `The model keeps no record of its training events, so ${counted(sample.rowCount, 'event')} of ` +
        (reference.length > 0
          ? 'the reference files stand in for them.'
          : 'these files stand in for them. To compare the values of different files, give each the same --reference.'),
    );
  } else if (reference.length > 0)
    notes.push('The model has its own reference, so --reference was not used.');

  const { features } = recipe;
  const names = ['base'];
  const wanted = errors ? [...features, ...features.map((name) => `${name}_error`)] : features;
  for (const [at, name] of wanted.entries()) {
    const isFree = at < features.length && name !== 'base';
    names.push(isFree ? name : freeColumnName(name, [...names, ...features]));
  }
  const effects = new Effects(features);
  return {
    names,
    columns(frame, rows = allRows(frame.rowCount)) {
      const explanation = explain(classifier, frame, rows, { walks });
      effects.add(explanation);
      return columnsOf(explanation).slice(0, names.length);
    },
    summary: () => ({ method, features: effects.largestFirst(), notes }),
  };
}
