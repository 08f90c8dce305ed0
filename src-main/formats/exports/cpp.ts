import runtime from '../../../resources/exports/runtime.h?raw';
import type { Model } from '../../contract/model/file.ts';
import { doubleText, floatText } from '../../numerics/float32.ts';
import { batches } from '../../numerics/slices.ts';
import type { Discriminant } from '../../contract/target.ts';
import { LINK_WORDS, linkCall, linkOf } from './answers.ts';
import type { Computation } from './columns/computation.ts';
import { cppColumns, dataFrameColumnsSnippet } from './columns/cpp.ts';
import { cppString, frameColumn, identifierFor, isIdentifier } from './cpp-text.ts';
import type { Format } from './format.ts';
import { namedCuts, type Target } from './target.ts';
import { eventIdName, plainExpressions, quoted } from './inputs.ts';
import { type Language, programOf } from './program.ts';
import type { Table } from './routines.ts';

const INCLUDES = [
  'algorithm',
  'cmath',
  'cstddef',
  'cstdint',
  'cstring',
  'initializer_list',
  'limits',
  'string',
  'utility',
  'vector',
];
const VALUES_PER_LINE = 8;

function typeOf(values: Table): [element: string, empty: string, spell: (value: number) => string] {
  if (values instanceof Int32Array) return ['int', 'Ints', String];
  if (values instanceof Float64Array) return ['double', 'Doubles', doubleText];
  return ['float', 'Floats', (value) => `${floatText(value)}f`];
}

const language: Language = {
  prefix: '',
  table(name, values) {
    const [element, empty, spell] = typeOf(values);
    if (values.length === 0) return `  const ${empty} ${name};`;
    const lines = batches(Array.from(values, spell), VALUES_PER_LINE).map((line) => line.join(', '));
    return `  static const ${element} ${name}[] = {\n      ${lines.join(',\n      ')}};`;
  },
  part: (name, tables, steps, result, hasSeveral) =>
    [
      `inline ${hasSeveral ? 'Outputs' : 'double'} ${name}(Inputs x, long long${result.includes('event') ? ' event' : ''}) {`,
      ...tables,
      ...steps.map((step) => `  ${step};`),
      `  return ${result};`,
      '}',
    ].join('\n'),
  list: (items) => `{\n      ${items.join(',\n      ')}}`,
  byFold: (members) =>
    members
      .map((member, fold) => {
        const count = members.length;
        const test = fold + 1 < count ? `(event % ${count} + ${count}) % ${count} == ${fold} ? ` : '';
        return `${test}${member}(x, event)`;
      })
      .join('\n       : '),
  byCategory: (category, members) => `by_category(x, event, ${category}, {${members.join(', ')}})`,
};

function discriminantFunction({ signal, background }: Discriminant): string {
  const sum = (weights: number[]): string =>
    weights.map((weight, label) => `${doubleText(weight)} * p[${label}]`).join(' + ');
  return `
// The score that kCut is for, from each class's probability.
template <class Probabilities>
double discriminant(const Probabilities& p) {
  const double signal = ${sum(signal)};
  return signal / (signal + ${sum(background)});
}
`;
}

function header(model: Model, target: Target, computation?: Computation): string {
  const { file, summary, scale, names } = target;
  const { discriminant } = model.classifier;
  const [link, type] = [linkOf(model), names.length > 0 ? 'std::vector<double>' : 'double'];
  const constants = [
    ...(names.length > 0 ? [`constexpr const char* kOutputs[] = {${names.map(cppString).join(', ')}};`] : []),
    ...namedCuts(scale).map(
      ([name, cut]) => `constexpr double ${name.replace('cut', 'kCut')} = ${doubleText(cut)};`,
    ),
  ];
  const { features } = model.recipe;
  const { source, entry, unmarked } = programOf(model, language);
  const [idParameter, id] = eventIdName(model) === null ? ['', ''] : [', long long event', ', event'];
  const values = features.map((_, index) => `x${index}`);
  return `// A model from Separatrix, for C++11 or later. Any number of threads may call it at once.
//
${summary.map((line) => `// ${line}`).join('\n')}
#pragma once

${INCLUDES.map((name) => `#include <${name}>`).join('\n')}

namespace ${identifierFor(file)} {
namespace detail {

${runtime}
${source}

}  // namespace detail

constexpr std::size_t kFeatureCount = ${features.length};
constexpr const char* kFeatures[] = {${features.map(cppString).join(', ')}};
${constants.join('\n')}

// The ${LINK_WORDS[link].margin}, from kFeatureCount values.
inline ${type} margin(const float* x${idParameter}) {
  return detail::${entry}(detail::Inputs(x, x + kFeatureCount)${id || ', 0'});
}

// The ${LINK_WORDS[link].answer}, from kFeatureCount values.
inline ${type} predict(const float* x${idParameter}) { return detail::${linkCall(model, `margin(x${id})`)}; }

// The same, from one argument for each feature, as RDataFrame passes them.
inline ${type} score(${values.map((value) => `float ${value}`).join(', ')}${idParameter}) {
  const float x[] = {${values.join(', ')}};
  return predict(x${id});
}
${discriminant ? discriminantFunction(discriminant) : ''}${computation ? `\n${cppColumns(computation, linkCall(model, `${unmarked}(x, event)`), target)}` : ''}
}  // namespace ${identifierFor(file)}
`;
}

function dataFrameSnippet(model: Model, target: Target): string {
  const { file } = target;
  const { column, advice } = frameColumn(target);
  const { features, renames } = model.recipe;
  const { formulas } = plainExpressions(model);
  const space = identifierFor(file);
  const id = eventIdName(model);
  const columns = [...features, ...(id === null ? [] : [id])].map(
    (name) => renames.find(({ to }) => to === name)?.from ?? name,
  );
  const copyOf = (index: number): string => `${space}_input${index}`;
  const values = columns.map((name, index) => (isIdentifier(name) ? name : copyOf(index)));
  return [
    '#include <ROOT/RDataFrame.hxx>',
    '#include <TInterpreter.h>',
    '',
    `// Adds the column "${column}". ${advice}`,
    ...formulas.map(({ name, expression }) => `// First define ${quoted(name)} as ${quoted(expression)}.`),
    `ROOT::RDF::RNode with_${space}(ROOT::RDF::RNode frame) {`,
    `  gInterpreter->Declare(${cppString(`#include "${file}"`)});`,
    ...(columns.every(isIdentifier)
      ? []
      : ["  // A name that C++ cannot spell is copied first. Give each `value` its column's type."]),
    '  return frame',
    ...columns.flatMap((name, index) =>
      isIdentifier(name)
        ? []
        : [
            `      .Define("${copyOf(index)}", [](${index < features.length ? 'float' : 'Long64_t'} value) { return value; }, {${cppString(name)}})`,
          ],
    ),
    `      .Define("${column}", "${space}::score(${values.join(', ')})");`,
    '}',
    '',
  ].join('\n');
}

export const cpp: Format = {
  name: 'cpp',
  title: 'C++ header',
  extension: 'h',
  consumers: 'Any C++ compiler, and RDataFrame',
  columns: {
    write: (_, target, computation) => ({
      entry: 'score_of_columns',
      snippets: [
        { title: 'RDataFrame', ending: '.snippet.C', code: dataFrameColumnsSnippet(computation, target) },
      ],
    }),
  },
  write: (model, target, computation) => ({
    content: header(model, target, computation),
    snippets: [{ title: 'RDataFrame', ending: '.snippet.C', code: dataFrameSnippet(model, target) }],
  }),
};
