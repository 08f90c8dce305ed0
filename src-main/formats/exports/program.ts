import type { Classifier } from '../../contract/model/classifier.ts';
import type { Model } from '../../contract/model/file.ts';
import { outputCountOf } from '../../contract/target.ts';
import { byOutput } from '../../models/trees.ts';
import {
  type Argument,
  type Call,
  predictorCalls,
  sentinelCalls,
  stepCall,
  type Table,
  treesCall,
} from './routines.ts';

/** How a language spells a part of a model: a function of the inputs `x` and the ID `event`. */
export interface Language {
  /** Before the name of each routine and table. */
  prefix: string;
  table(name: string, values: Table): string;
  /** A part gives one number, unless it has several outputs. */
  part(name: string, tables: string[], steps: string[], result: string, hasSeveral: boolean): string;
  list(items: string[]): string;
  byFold(members: string[]): string;
  /** `category` is the code that gives the member's place. */
  byCategory(category: string, members: string[]): string;
}

/** The routines that combine members into several outputs. */
const SEVERAL = { margins: 'combine_outputs', scores: 'combine_probabilities', classes: 'against_rest' };

type Spell<T> = (value: T) => string;

/** The source of a function for each member and for the whole model: `entry`, or `unmarked` if no sentinel is left. */
export function programOf(
  model: Model,
  language: Language,
): { source: string; entry: string; unmarked: string } {
  const { prefix } = language;
  const parts: string[] = [];
  let tableCount = 0;

  /** `write` gives the steps, and last the result. */
  function addFunction(
    count: number,
    write: (spell: Spell<Argument>, spellCall: Spell<Call>) => string[],
  ): string {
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
    parts.push(language.part(name, tables, lines.slice(0, -1), lines[lines.length - 1], count > 1));
    return name;
  }

  const addPart = ({ steps = [], predictor }: Classifier, count: number): string =>
    addFunction(count, (spell, spellCall) => {
      const lines = steps.map(stepCall).map(spellCall);
      const addMembers = (members: Classifier[]): string[] => members.map((member) => addPart(member, count));
      if (predictor.kind === 'folds') lines.push(language.byFold(addMembers(predictor.members)));
      else if (predictor.kind === 'categories') {
        const category = spellCall(['category', predictor.input, Float32Array.from(predictor.values)]);
        lines.push(language.byCategory(category, addMembers(predictor.members)));
      } else if (predictor.kind === 'ensemble') {
        const { combines, members, intercepts = Array<number>(count).fill(predictor.intercept) } = predictor;
        const weights = spell(Float64Array.from(members, ({ weight }) => weight));
        const own = members.map(
          ({ inputs, classifier }) =>
            `${addPart(classifier, combines === 'classes' ? 1 : count)}(${spellCall(['pick', Int32Array.from(inputs)])}, event)`,
        );
        const [routine, start] =
          count > 1
            ? [SEVERAL[combines], Float64Array.from(intercepts)]
            : [`combine_${combines}`, intercepts[0]];
        lines.push(`${prefix}${routine}(${spell(start)}, ${weights}, ${language.list(own)})`);
      } else if (predictor.kind === 'trees' && count > 1) {
        const sums = byOutput({ ...predictor, sumsToScore: false })
          .map(treesCall)
          .map(spellCall);
        lines.push(`${prefix}${predictor.sumsToScore ? 'logarithms' : 'several'}(${language.list(sums)})`);
      } else lines.push(...predictorCalls(predictor).map(spellCall));
      return lines;
    });

  const outputs = outputCountOf(model.target);
  const unmarked = addPart(model.classifier, outputs);
  const marks = sentinelCalls(model);
  const entry =
    marks.length === 0
      ? unmarked
      : addFunction(outputs, (_, spellCall) => [...marks.map(spellCall), `${unmarked}(x, event)`]);
  return { source: parts.join('\n\n'), entry, unmarked };
}
