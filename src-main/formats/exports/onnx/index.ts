import type protos from 'onnx-proto';
import manifest from '../../../../package.json' with { type: 'json' };
import { type Classifier, membersOf, needsEventId } from '../../../contract/model/classifier.ts';
import type { Model } from '../../../contract/model/file.ts';
import type { Format, Target } from '../format.ts';
import { featureSentinels, quoted } from '../inputs.ts';
import { pythonSnippet } from '../python.ts';
import { DataType, Graph, proto, TREE_DOMAIN } from './graph.ts';
import { classifierMargins, EVENT_INPUT, sigmoid } from './predictors.ts';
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
  if (predictor.kind !== 'ensemble') return classifier;
  const members = predictor.members.map((member) => ({
    ...member,
    classifier: forEvent(member.classifier, id),
  }));
  return { ...classifier, predictor: { ...predictor, members } };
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

function modelBytes(model: Model, { raw, summary, scale }: Target): Uint8Array {
  const { recipe, classifier } = model;
  const graph = new Graph();
  const margins = classifierMargins(
    graph,
    withoutSentinels(graph, 'input', featureSentinels(model)),
    classifier,
  );
  const both = graph.sideBySide([graph.op('Neg', [margins]), margins]);
  graph.toFloat(raw ? both : sigmoid(graph, both));
  const { node, initializer } = graph;
  node[node.length - 1].output = ['output'];

  const hasTrees = node.some(({ domain }) => domain === TREE_DOMAIN);
  return proto.ModelProto.encode({
    irVersion: 7,
    opsetImport: [{ domain: '', version: 13 }, ...(hasTrees ? [{ domain: TREE_DOMAIN, version: 1 }] : [])],
    producerName: manifest.productName,
    producerVersion: manifest.version,
    docString: summary.join('\n'),
    metadataProps: [
      { key: 'features', value: JSON.stringify(recipe.features) },
      { key: 'cut', value: `${scale.cut}` },
    ],
    graph: {
      name: 'classifier',
      node,
      initializer,
      input: [
        port('input', DataType.FLOAT, recipe.features.length),
        ...(needsEventId(classifier) ? [port(EVENT_INPUT, DataType.INT64)] : []),
      ],
      output: [port('output', DataType.FLOAT, 2)],
    },
  }).finish();
}

function snippet(model: Model, target: Target): string {
  const event = needsEventId(model.classifier) ? `, "${EVENT_INPUT}": np.asarray(event, np.int64)` : '';
  return pythonSnippet(
    model,
    target,
    [
      'import numpy as np',
      'import onnxruntime',
      '',
      `session = onnxruntime.InferenceSession(${quoted(target.file)})`,
    ],
    [`return session.run(["output"], {"input": np.asarray(x, np.float32)${event}})[0][:, 1]`],
  );
}

export const onnx: Format = {
  name: 'onnx',
  title: 'ONNX',
  extension: 'onnx',
  consumers: 'onnxruntime, in C++ or Python',
  offersRaw: true,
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
        "The output's first column is for background, and its second for signal.",
        ...(folds.length > 0
          ? [
              `Where only floats can be passed, as in CMSSW, use ${target.file}.foldN.onnx, with N the event ID modulo ${folds.length}.`,
            ]
          : []),
      ],
      reread: {
        by: 'onnxruntime',
        async margins(vectors) {
          const outputs = await (await import('./run.ts')).runGraph(content, vectors);
          return new Float64Array(vectors.rowCount).map((_, row) =>
            target.raw ? outputs[2 * row + 1] : Math.log(outputs[2 * row + 1] / outputs[2 * row]),
          );
        },
      },
    };
  },
};
