import { quoteName } from '../../contract/expressions.ts';
import type { Model } from '../../contract/model/file.ts';
import { scoreOf } from '../../statistics/scores.ts';
import { quoteName as quoteSqlName } from '../../expressions/sql.ts';
import { floatBelow, floatText, HIGHEST_FLOAT } from '../../numerics/float32.ts';
import { linkOf } from './answers.ts';
import { cppString, identifierFor } from './cpp-text.ts';
import type { Format } from './format.ts';
import type { Target } from './target.ts';
import { featureSentinels, plainExpressions } from './inputs.ts';
import { type Condition, selectionOf } from './selection.ts';
import { imputes, isUndoable, type Side } from '../splits.ts';

interface Dialect {
  name(feature: string): string;
  number(value: number): string;
  all: string;
  any: string;
  equals: string;
  missing(name: string): string[];
  /** What a comparison needs beside it, so that NaN fails it. */
  guard(name: string, low: boolean): string[];
}

const DRAW: Dialect = {
  name: quoteName,
  number: String,
  all: ' && ',
  any: ' || ',
  equals: '==',
  missing: (name) => [`TMath::IsNaN(${name})`],
  guard: () => [],
};

const SQL: Dialect = {
  name: quoteSqlName,
  // Without an exponent it would be a decimal, and be rounded to a float column's type.
  number: (value) => value.toExponential(),
  all: ' AND ',
  any: ' OR ',
  equals: '=',
  missing: (name) => [`${name} IS NULL`, `isnan(${name})`],
  // NaN is above every number.
  guard: (name, low) => (low ? [] : [`NOT isnan(${name})`]),
};

/** The lowest double that rounds to the threshold, so that a column of doubles is parted as its float32 copy is. */
function boundary(threshold: number): number {
  if (threshold === -HIGHEST_FLOAT) return threshold;
  const middle = (floatBelow(threshold) + threshold) / 2;
  return Math.fround(middle) === threshold ? middle : middle + Math.abs(middle) * Number.EPSILON;
}

function spelled(model: Model, selection: Condition, dialect: Dialect): string {
  const sentinels = featureSentinels(model);
  const { all, any, equals, number } = dialect;

  function sideText({ feature, threshold, missingGoesLow, low }: Side): string {
    const name = dialect.name(model.recipe.features[feature]);
    const comparison = `${name} ${low ? '<' : '>='} ${number(boundary(threshold))}`;
    // Only a sentinel that the comparison sends the wrong way needs a word, for a float and for a double column.
    const strays = sentinels[feature]
      .filter((value) => value < threshold !== missingGoesLow)
      .flatMap((value) => [...new Set([value, Number(floatText(value))])].map(number));
    return low === missingGoesLow
      ? `(${[comparison, ...dialect.missing(name), ...strays.map((it) => `${name} ${equals} ${it}`)].join(any)})`
      : [comparison, ...dialect.guard(name, low), ...strays.map((it) => `${name} != ${it}`)].join(all);
  }

  function text(condition: Condition): string {
    if (!('joins' in condition)) return sideText(condition);
    const { joins, parts } = condition;
    if (parts.length === 0) return `1 ${equals} ${Number(joins === 'all')}`;
    return `(${parts.map(text).join(joins === 'all' ? all : any)})`;
  }
  return text(selection);
}

function drawSnippet(model: Model, selection: string, { file }: Target): string {
  const recipe = { ...model.recipe, ...plainExpressions(model) };
  const aliases = [
    ...recipe.renames.map(({ from, to }) => [to, from]),
    ...recipe.formulas.map(({ name, expression }) => [name, expression]),
  ];
  return [
    '#include <TCut.h>',
    '#include <TTree.h>',
    '',
    `// The preselection and the model's cut: tree->Draw("mass", ${identifierFor(file)}_cut(tree))`,
    `TCut ${identifierFor(file)}_cut(TTree*${aliases.length > 0 ? ' tree' : ''}) {`,
    ...aliases.map((pair) => `  tree->SetAlias(${pair.map(cppString).join(', ')});`),
    `  return ${[...recipe.cuts, selection].map((cut) => `TCut(${cppString(cut)})`).join(' &&\n         ')};`,
    '}',
    '',
  ].join('\n');
}

export const cuts: Format = {
  name: 'cuts',
  title: 'Cut string',
  extension: 'txt',
  consumers: 'TTree::Draw, and SQL',
  obstacle(model) {
    if (linkOf(model) !== 'sigmoid') return 'its output is no single score';
    const { classifier } = model;
    const { predictor } = classifier;
    if (predictor.kind !== 'boxes' && !(predictor.kind === 'trees' && predictor.trees.length === 1))
      return 'it is neither straight cuts nor a single tree';
    return isUndoable(classifier) ? undefined : 'it cuts on mixtures of features';
  },
  scale: ({ cut }) => ({
    meaning: `1 for a signal score of at least ${cut}, and otherwise 0`,
    of: ([margins]) => [margins.map((margin) => Number(scoreOf(margin) >= cut))],
    cut: 1,
  }),
  write(model, target) {
    const selection = selectionOf(model);
    const [draw, sql] = [DRAW, SQL].map((dialect) => spelled(model, selection, dialect));
    const comments = target.summary.map((line) => `-- ${line}\n`).join('');
    return {
      content: `${draw}\n`,
      companions: [{ ending: '.sql', content: `${comments}${sql}\n` }],
      snippets: [
        { title: 'TTree::Draw', ending: '.snippet.C', code: drawSnippet(model, draw, target) },
        { title: 'SQL', ending: '.snippet.sql', code: `SELECT * FROM events WHERE ${sql};\n` },
      ],
      notes: [
        draw.includes('`') && 'TTree::Draw cannot spell the names in backticks. Rename those columns first.',
        imputes(model.classifier) && 'The model takes an infinite value as missing, and these cuts do not.',
      ].filter((note) => note !== false),
    };
  },
};
