import runtime from '../../../resources/exports/runtime.py?raw';
import type { Model } from '../../contract/model/file.ts';
import type { Discriminant } from '../../contract/target.ts';
import { LINK_WORDS, linkCall, linkOf } from './answers.ts';
import { type Computation, listObstacle } from './columns/computation.ts';
import { pythonColumns, pythonColumnsSnippet, pythonConstants } from './columns/python.ts';
import type { Format } from './format.ts';
import type { Target } from './target.ts';
import { eventIdName, outputSentence, quoted } from './inputs.ts';
import { type Language, programOf } from './program.ts';

const language: Language = {
  prefix: '_',
  table(name, values) {
    const dtype = `<${values instanceof Int32Array ? 'i' : 'f'}${values.BYTES_PER_ELEMENT}`;
    const bytes = Buffer.from(values.buffer, values.byteOffset, values.byteLength);
    return `${name} = _table("${dtype}", "${bytes.toString('base64')}")`;
  },
  part: (name, tables, steps, margin) =>
    [
      ...tables,
      `\n\ndef ${name}(x, event):`,
      ...steps.map((step) => `    x = ${step}`),
      `    return ${margin}\n`,
    ].join('\n'),
  list: (items) => `[${items.join(', ')}]`,
  byFold: (members) => `_routed(x, event, event % ${members.length}, [${members.join(', ')}])`,
  byCategory: (category, members) => `_routed(x, event, ${category}, [${members.join(', ')}])`,
};

const parametersOf = (model: Model): string => (eventIdName(model) === null ? 'x' : 'x, event');

/** A snippet that defines `score`, between the lines that load the model and those that run it. */
export function pythonSnippet(model: Model, target: Target, load: string[], body: string[]): string {
  const id = eventIdName(model);
  return [
    ...load,
    `FEATURES = [${model.recipe.features.map(quoted).join(', ')}]`,
    ...pythonConstants(target),
    '',
    '',
    `def score(${parametersOf(model)}):`,
    '    # x is an [N, F] array of FEATURES, with NaN for a missing value.',
    `    # ${outputSentence(model, target.scale)}`,
    ...(id === null ? [] : [`    # event holds the N integers of ${quoted(id)}.`]),
    ...body.map((line) => `    ${line}`),
    '',
  ].join('\n');
}

const discriminantFunction = ({
  signal,
  background,
}: Discriminant): string => `def discriminant(probabilities):
    """The N scores that CUT is for, from what predict gives."""
    signal = probabilities @ np.array([${signal.join(', ')}])
    return signal / (signal + probabilities @ np.array([${background.join(', ')}]))


`;

function moduleText(model: Model, target: Target, computation?: Computation): string {
  const { summary, names } = target;
  const [link, { discriminant }] = [linkOf(model), model.classifier];
  const shapeOf = (rows: string): string => (names.length > 0 ? `(${rows}, ${names.length})` : rows);
  const { source, entry, unmarked } = programOf(model, language);
  const parameters = parametersOf(model);
  const event = eventIdName(model) === null ? 'None' : 'np.asarray(event).astype(np.int64).reshape(len(x))';
  return `"""A model from Separatrix. It needs only NumPy."""

${summary.map((line) => `# ${line}`).join('\n')}

import base64
import math

import numpy as np

FEATURES = [${model.recipe.features.map(quoted).join(', ')}]
${pythonConstants(target).join('\n')}


def predict(${parameters}):
    """The ${LINK_WORDS[link].answer}, for each row of an [N, F] array of FEATURES."""
    return _${linkCall(model, `margin(${parameters})`)}


def margin(${parameters}):
    """The ${LINK_WORDS[link].margin}."""
    with np.errstate(over="ignore", invalid="ignore"):
        x = np.asarray(x, np.float32)
        if x.ndim != 2 or x.shape[1] != len(FEATURES):
            raise ValueError(f"Expected an array of shape [N, {len(FEATURES)}], not {list(x.shape)}")
        return ${entry}(x, ${event}) if len(x) else np.empty(${shapeOf('0')})


${discriminant ? discriminantFunction(discriminant) : ''}${computation ? `${pythonColumns(computation, `_${linkCall(model, `${unmarked}(x[scored], event[scored])`)}`, shapeOf)}\n\n` : ''}${runtime}

${source}`;
}

const loading = (name: string, { file }: Target): string[] => [
  'import runpy',
  '',
  `${name} = runpy.run_path(${quoted(file)})["${name}"]`,
];

export const python: Format = {
  name: 'python',
  title: 'Python module',
  extension: 'py',
  consumers: 'Python with NumPy',
  columns: {
    obstacle: listObstacle,
    write(_, target) {
      const entry = 'score_of_columns';
      const code = pythonColumnsSnippet(target, loading(entry, target), [`return ${entry}(columns)`]);
      return { entry, snippets: [{ title: 'NumPy', ending: '.snippet.py', code }] };
    },
  },
  write(model, target, computation) {
    const code = pythonSnippet(model, target, loading('predict', target), [
      `return predict(${parametersOf(model)})`,
    ]);
    return {
      content: moduleText(model, target, computation),
      snippets: [{ title: 'NumPy', ending: '.snippet.py', code }],
    };
  },
};
