import type protos from 'onnx-proto';
import manifest from '../../../../package.json' with { type: 'json' };
import { type Classifier, membersOf, needsEventId } from '../../../contract/model/classifier.ts';
import type { Model } from '../../../contract/model/file.ts';
import { freeColumnName } from '../../../expressions/patterns.ts';
import { mapMembers } from '../../../models/shapley/parts.ts';
import { capOf, outputCountOf } from '../../../contract/target.ts';
import { answersOf, linkOf } from '../answers.ts';
import type { Computation } from '../columns/computation.ts';
import { pythonColumnsSnippet } from '../columns/python.ts';
import { COLUMNS_ENDING, type Format } from '../format.ts';
import { namedCuts, type Target } from '../target.ts';
import { featureSentinels, quoted } from '../inputs.ts';
import { pythonSnippet } from '../python.ts';
import { columnInput, columnsObstacle, computeColumns } from './columns.ts';
import { DataType, Graph, ML_DOMAIN, proto } from './graph.ts';
import { classifierMargins, EVENT_INPUT, sigmoid, softmax } from './predictors.ts';
import { withoutSentinels } from './steps.ts';
import { range } from 'd3-array';

/** As many as one k-fold model may have. An ensemble of models with different k could need millions. */
const MAX_FOLDS = 100;

function foldCounts(classifier: Classifier): number[] {
  const members = membersOf(classifier);
  return [...(classifier.predictor.kind === 'folds' ? [members.length] : []), ...members.flatMap(foldCounts)];
}

function forEvent(classifier: Classifier, id: number): Classifier {
  const { predictor } = classifier;
  if (predictor.kind === 'folds') return forEvent(predictor.members[id % predictor.members.length], id);
  return mapMembers(classifier, (member) => forEvent(member, id));
}

/** Classifiers that need no event ID. The one at the ID modulo their number scores the event as the whole does. */
function foldClassifiers(classifier: Classifier): Classifier[] {
  const counts = foldCounts(classifier);
  const period = range(1, MAX_FOLDS + 1).find((length) => counts.every((count) => length % count === 0));
  return range(period ?? 0).map((id) => forEvent(classifier, id));
}

/** A tensor with a row for each event. */
function port(name: string, elemType: number, ...widths: number[]): protos.onnx.IValueInfoProto {
  const dim = [{ dimParam: 'N' }, ...widths.map((dimValue) => ({ dimValue }))];
  return { name, type: { tensorType: { elemType, shape: { dim } } } };
}

/** A score has a column for background before its own. */
const widthOf = (model: Model): number => (linkOf(model) === 'sigmoid' ? 2 : outputCountOf(model.target));

function outputOf(graph: Graph, features: string, model: Model, { raw }: Target): string {
  const [link, count] = [linkOf(model), outputCountOf(model.target)];
  const own = classifierMargins(graph, features, model.classifier, count);
  const all = link === 'sigmoid' ? graph.sideBySide([graph.op('Neg', [own]), own]) : own;
  if (raw || link === 'identity') return graph.toFloat(all);
  if (link === 'capped')
    return graph.toFloat(graph.op('Exp', [graph.with('Min', all, Math.log(capOf(model.target) ?? 1))]));
  return graph.toFloat(
    link === 'sorted' ? graph.smallest(all, count)[0] : { sigmoid, softmax }[link](graph, all),
  );
}

/** What a snippet takes of the output. */
const pickedColumns = (model: Model): string =>
  outputCountOf(model.target) > 1 ? '' : `[:, ${widthOf(model) - 1}]`;

function encoded(
  { node, initializer: constants }: Graph,
  ports: Pick<protos.onnx.IGraphProto, 'input' | 'output'>,
  { recipe }: Model,
  { summary, scale, names }: Target,
): Uint8Array {
  // onnxruntime warns of a constant that nothing reads.
  const read = new Set(node.flatMap(({ input }) => input));
  const initializer = constants.filter(({ name }) => read.has(name));
  const needsMl = node.some(({ domain }) => domain === ML_DOMAIN);
  return proto.ModelProto.encode({
    irVersion: 7,
    opsetImport: [{ domain: '', version: 13 }, ...(needsMl ? [{ domain: ML_DOMAIN, version: 1 }] : [])],
    producerName: manifest.productName,
    producerVersion: manifest.version,
    docString: summary.join('\n'),
    metadataProps: [
      { key: 'features', value: JSON.stringify(recipe.features) },
      ...namedCuts(scale).map(([key, cut]) => ({ key, value: `${cut}` })),
      ...(names.length > 0 ? [{ key: 'outputs', value: JSON.stringify(names) }] : []),
    ],
    graph: { name: 'classifier', node, initializer, ...ports },
  }).finish();
}

function modelBytes(model: Model, target: Target): Uint8Array {
  const { recipe, classifier } = model;
  const graph = new Graph();
  const features = withoutSentinels(graph, 'input', featureSentinels(model));
  const output = outputOf(graph, features, model, target);
  graph.rename((name) => (name === output ? 'output' : name));
  const input = [
    port('input', DataType.FLOAT, recipe.features.length),
    ...(needsEventId(classifier) ? [port(EVENT_INPUT, DataType.INT64)] : []),
  ];
  return encoded(graph, { input, output: [port('output', DataType.FLOAT, widthOf(model))] }, model, target);
}

const INPUT_TYPES = {
  double: { onnx: DataType.DOUBLE, numpy: 'np.float64' },
  int64: { onnx: DataType.INT64, numpy: 'np.int64' },
  uint64: { onnx: DataType.UINT64, numpy: 'np.uint64' },
  text: { onnx: DataType.STRING, numpy: 'object' },
};

/** It has an input for each column, under the column's own name. */
function columnsModelBytes(model: Model, target: Target, computation: Computation): Uint8Array {
  const { inputs, features: computed } = computation;
  const graph = new Graph();
  const { features, scored, event } = computeColumns(graph, computation);
  const scores = outputOf(graph, features, model, target);
  const output = graph.op('Where', [scored, scores, graph.floats([NaN])]);

  const stored = inputs.map((input) => input.stored);
  const columns = new Map(stored.map((name, at) => [columnInput(at), name]));
  const ours = new Map([
    [output, 'output'],
    [features, 'features'],
    [EVENT_INPUT, event],
  ]);
  const newName = (name: string): string =>
    columns.get(name) ?? freeColumnName(ours.get(name) ?? name, stored);
  graph.rename(newName);
  const ports = {
    input: inputs.map((input) => port(input.stored, INPUT_TYPES[input.passedAs].onnx)),
    output: [
      port(newName(output), DataType.FLOAT, widthOf(model)),
      port(newName(features), DataType.FLOAT, computed.length),
    ],
  };
  return encoded(graph, ports, model, target);
}

const loading = (file: string): string[] => [
  'import numpy as np',
  'import onnxruntime',
  '',
  `session = onnxruntime.InferenceSession(${quoted(file)})`,
];

function columnsSnippet(model: Model, target: Target, { inputs }: Computation): string {
  const types = inputs.map(
    ({ stored, passedAs }) => `    ${quoted(stored)}: ${INPUT_TYPES[passedAs].numpy},`,
  );
  return pythonColumnsSnippet(
    target,
    [...loading(`${target.file}${COLUMNS_ENDING}.onnx`), 'COLUMNS = {', ...types, '}'],
    [
      'with np.errstate(invalid="raise"):',
      '    inputs = {name: np.asarray(columns[name], dtype) for name, dtype in COLUMNS.items()}',
      `return session.run(None, inputs)[0]${pickedColumns(model)}`,
    ],
  );
}

function answersIn(rows: Float32Array, model: Model, { raw }: Target): Float64Array[] {
  const width = widthOf(model);
  const columns = range(width - outputCountOf(model.target), width).map((column) =>
    new Float64Array(rows.length / width).map((_, row) => rows[width * row + column]),
  );
  return raw ? answersOf(model, columns) : columns;
}

function snippet(model: Model, target: Target): string {
  const event = needsEventId(model.classifier) ? `, "${EVENT_INPUT}": np.asarray(event, np.int64)` : '';
  return pythonSnippet(model, target, loading(target.file), [
    `return session.run(["output"], {"input": np.asarray(x, np.float32)${event}})[0]${pickedColumns(model)}`,
  ]);
}

export const onnx: Format = {
  name: 'onnx',
  title: 'ONNX',
  extension: 'onnx',
  consumers: 'onnxruntime, in C++ or Python',
  offersRaw: true,
  columns: {
    obstacle: columnsObstacle,
    write(model, target, computation) {
      const content = columnsModelBytes(model, target, computation);
      return {
        entry: `${target.file}${COLUMNS_ENDING}.onnx`,
        companions: [{ ending: '.onnx', content }],
        snippets: [
          { title: 'onnxruntime', ending: '.snippet.py', code: columnsSnippet(model, target, computation) },
        ],
        reread: {
          by: 'onnxruntime',
          answers: async (events) =>
            answersIn(
              await (await import('./run.ts')).runOnColumns(content, computation.inputs, events),
              model,
              target,
            ),
        },
      };
    },
  },
  write(model, target) {
    const content = modelBytes(model, target);
    // CMSSW's wrapper passes only floats, which cannot hold an event ID.
    const folds = needsEventId(model.classifier) ? foldClassifiers(model.classifier) : [];
    return {
      content,
      companions: folds.map((classifier, fold) => ({
        ending: `.fold${fold}.onnx`,
        content: modelBytes({ ...model, classifier }, target),
      })),
      snippets: [{ title: 'onnxruntime', ending: '.snippet.py', code: snippet(model, target) }],
      notes: [
        ...(linkOf(model) === 'sigmoid'
          ? ["The output's first column is for background, and its second for signal."]
          : []),
        ...(folds.length > 0
          ? [
              `Where only floats can be passed, as in CMSSW, use ${target.file}.foldN.onnx, with N the event ID modulo ${folds.length}.`,
            ]
          : []),
      ],
      reread: {
        by: 'onnxruntime',
        answers: async (vectors) =>
          answersIn(await (await import('./run.ts')).runOnFeatures(content, vectors), model, target),
      },
    };
  },
};
