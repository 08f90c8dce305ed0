import type { Classifier } from '../../contract/model/classifier.ts';
import type { Model } from '../../contract/model/file.ts';
import { type Argument, type Call, predictorCalls, sentinelCalls, stepCall, type Table } from './routines.ts';

/** How a language spells a part of a model: a function of the inputs `x` and the ID `event`. */
export interface Language {
  /** Before the name of each routine and table. */
  prefix: string;
  table(name: string, values: Table): string;
  part(name: string, tables: string[], steps: string[], margin: string): string;
  list(items: string[]): string;
  byFold(members: string[]): string;
  /** `category` is the code that gives the member's place. */
  byCategory(category: string, members: string[]): string;
}

type Spell<T> = (value: T) => string;

/** The source of a function for each member and for the whole model: `entry`, or `unmarked` if no sentinel is left. */
export function programOf(
  model: Model,
  language: Language,
): { source: string; entry: string; unmarked: string } {
  const { prefix } = language;
  const parts: string[] = [];
  let tableCount = 0;

  /** `write` gives the steps, and last the margin. */
  function addFunction(write: (spell: Spell<Argument>, spellCall: Spell<Call>) => string[]): string {
    const tables: string[] = [];
    const spell = (value: Argument): string => {
      if (typeof value === 'number') return Number.isSafeInteger(value) ? `${value}` : value.toExponential();
      const name = `${prefix}table${tableCount++}`;
      tables.push(language.table(name, value));
      return name;
    };
    const spellCall = ([routine, ...rest]: Call): string =>
      `${prefix}${routine}(${['x', ...rest.map(spell)].join(', ')})`;

    const lines = write(spell, spellCall);
    const name = `${prefix}part${parts.length}`;
    parts.push(language.part(name, tables, lines.slice(0, -1), lines[lines.length - 1]));
    return name;
  }

  const addPart = ({ steps = [], predictor }: Classifier): string =>
    addFunction((spell, spellCall) => {
      const lines = steps.map(stepCall).map(spellCall);
      if (predictor.kind === 'folds') lines.push(language.byFold(predictor.members.map((it) => addPart(it))));
      else if (predictor.kind === 'categories') {
        const category = spellCall(['category', predictor.input, Float32Array.from(predictor.values)]);
        lines.push(language.byCategory(category, predictor.members.map(addPart)));
      } else if (predictor.kind === 'ensemble') {
        const { combines, intercept, members } = predictor;
        const weights = spell(Float64Array.from(members, ({ weight }) => weight));
        const margins = members.map(
          ({ inputs, classifier }) =>
            `${addPart(classifier)}(${spellCall(['pick', Int32Array.from(inputs)])}, event)`,
        );
        lines.push(
          `${prefix}combine_${combines}(${spell(intercept)}, ${weights}, ${language.list(margins)})`,
        );
      } else lines.push(...predictorCalls(predictor).map(spellCall));
      return lines;
    });

  const unmarked = addPart(model.classifier);
  const marks = sentinelCalls(model);
  const entry =
    marks.length === 0
      ? unmarked
      : addFunction((_, spellCall) => [...marks.map(spellCall), `${unmarked}(x, event)`]);
  return { source: parts.join('\n\n'), entry, unmarked };
}
