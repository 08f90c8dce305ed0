import { gzipSync } from 'node:zlib';
import { quoteName } from '../../contract/expressions.ts';
import type { Model } from '../../contract/model/file.ts';
import type { Tree, Trees } from '../../contract/model/trees.ts';
import { outputs } from '../../models/score.ts';
import { floatText, HIGHEST_FLOAT } from '../../numerics/float32.ts';
import { OWN_CREATOR, readTmva } from '../imports/tmva/index.ts';
import { answersOf, type Link, linkOf } from './answers.ts';
import { cppString, foldCode, identifierFor } from './cpp-text.ts';
import type { Format } from './format.ts';
import type { Target } from './target.ts';
import { eventIdName, outputSentence, targetJson } from './inputs.ts';
import {
  filledFrame,
  type FilledInput,
  fillingCode,
  fillingNotes,
  foldFiles,
  joinFolds,
  plainTrees,
  treesObstacle,
  withFilledInputs,
  withInterceptInside,
} from './plain-trees.ts';

/** GBRForest numbers its inputs in one byte. */
const MAX_GBR_INPUTS = 256;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** ROOT's parser knows no numeric references, so what XML cannot hold as it is becomes a replacement mark. */
const legible = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD');

function element(name: string, attributes: Record<string, string | number>, children: string[] = []): string {
  const escape = (value: string | number): string =>
    typeof value === 'number' ? `${value}` : legible(value).replace(/[&<>"]/g, (mark) => ENTITIES[mark]);
  const start =
    name + Object.entries(attributes).reduce((all, [key, it]) => `${all} ${key}="${escape(it)}"`, '');
  return children.length === 0 ? `<${start}/>` : `<${start}>\n${children.join('\n')}\n</${name}>`;
}

interface Variable {
  /** What the reader must be told. It drops spaces, and takes what is before ":=" for a label. */
  Expression: string;
  Label: string;
  /** The input as a Separatrix formula, for when the file is imported. */
  Title: string;
}

function variableOf({ feature, fill }: FilledInput, features: string[]): Variable {
  const name = features[feature];
  const Label = fill === 'lowest' ? name : `${name}_missing_high`;
  return {
    Expression: legible(Label).replaceAll(' ', '').replaceAll(':=', ':_') || '_',
    Label,
    Title:
      fill === 'lowest' ? quoteName(name) : `Alt$(masked(${quoteName(name)}), ${floatText(HIGHEST_FLOAT)})`,
  };
}

function treeElement(
  tree: Tree,
  itree: number,
  boostWeight: number,
  response: (value: number) => number,
): string {
  const nodeElement = (node: number, pos: string, depth: number): string => {
    const isLeaf = tree.feature[node] < 0;
    const answer = isLeaf ? floatText(response(tree.value[node])) : 0;
    const attributes = {
      ...{ pos, depth, NCoef: 0, IVar: tree.feature[node] },
      Cut: isLeaf ? 0 : floatText(tree.threshold[node]),
      cType: 1,
      // TMVA reads `res`. CMSSW's GBRForest reads `purity` in its place, unless the trees are gradient-boosted.
      ...{ res: answer, rms: 0, purity: answer, nType: isLeaf ? -99 : 0 },
    };
    const children = isLeaf
      ? []
      : ['l', 'r'].map((side, at) => nodeElement(tree.low[node] + at, side, depth + 1));
    return element('Node', attributes, children);
  };
  return element('BinaryTree', { type: 'DecisionTree', boostWeight, itree }, [nodeElement(0, 's', 0)]);
}

const DECLARATION = '<?xml version="1.0"?>\n';

const summaryElements = ({ summary }: Target): string[] =>
  summary.map((value) => element('Info', { name: 'Summary', value }));

function analysisOf(model: Model): { type: string; classes: string[] } {
  const { target } = model;
  if (target?.kind === 'values') return { type: 'Regression', classes: ['Regression'] };
  if (target && linkOf(model) === 'softmax') return { type: 'Multiclass', classes: target.names };
  return { type: 'Classification', classes: ['Signal', 'Background'] };
}

function weightsXml(model: Model, sum: Trees, variables: Variable[], target: Target): string {
  const link = linkOf(model);
  const { type, classes } = analysisOf(model);
  // A regression's reader adds the first tree's weight to the sum, in double precision.
  const trees = withInterceptInside(sum, link === 'identity' ? sum.intercept : 0);
  const weightOf = (tree: number): number => (link === 'identity' && tree === 0 ? sum.intercept : 1);
  // For two classes it takes tanh of the sum of gradient trees, and the plain mean of bagged ones.
  const [boostType, response] = sum.sumsToScore
    ? ['Bagging', (value: number) => 2 * trees.length * value - 1]
    : ['Grad', (value: number) => (link === 'sigmoid' ? value / 2 : value)];
  const untold = { Unit: '', Type: 'F', Min: 0, Max: 0 };
  const meaning = targetJson(model);
  const info = {
    'TMVA Release': '4.2.1 [262657]',
    // Readers take the cuts of a recent release as "at least".
    'ROOT Release': '6.30/00 [400896]',
    Creator: OWN_CREATOR,
    AnalysisType: type,
    Sentinels: target.sentinels,
    ...(meaning && { Target: meaning }),
  };
  const options = { NTrees: trees.length, BoostType: boostType, UseYesNoLeaf: 'False' };
  const setup = element('MethodSetup', { Method: 'BDT::BDT' }, [
    element('GeneralInfo', {}, [
      ...Object.entries(info).map(([name, value]) => element('Info', { name, value })),
      ...summaryElements(target),
    ]),
    element(
      'Options',
      {},
      Object.entries(options).map(
        ([name, value]) => `<Option name="${name}" modified="Yes">${value}</Option>`,
      ),
    ),
    element(
      'Variables',
      { NVar: variables.length },
      variables.map((variable, VarIndex) =>
        element('Variable', { VarIndex, ...variable, Internal: `x${VarIndex}`, ...untold }),
      ),
    ),
    element('Spectators', { NSpec: 0 }),
    element(
      'Classes',
      { NClass: classes.length },
      classes.map((Name, Index) => element('Class', { Name, Index })),
    ),
    ...(link === 'identity'
      ? [
          element('Targets', { NTrgt: 1 }, [
            element('Target', {
              TargetIndex: 0,
              Expression: 'target',
              Label: 'target',
              Title: 'target',
              Internal: 'target',
              ...untold,
            }),
          ]),
        ]
      : []),
    element('Transformations', { NTransformations: 0 }),
    element('MVAPdfs', {}),
    element(
      'Weights',
      { NTrees: trees.length, AnalysisType: 1 },
      trees.map((tree, index) => treeElement(tree, index, weightOf(index), response)),
    ),
  ]);
  return `${DECLARATION}${setup}\n`;
}

function snippet(
  model: Model,
  filling: string,
  variables: Variable[],
  files: string[],
  { file, scale }: Target,
): string {
  const { parameters, fold } = foldCode(files.length);
  const method = files.length === 1 ? '"BDT0"' : `"BDT" + std::to_string(${fold})`;
  const [result, call] = {
    sigmoid: ['double', `EvaluateMVA(${method})`],
    softmax: ['std::vector<float>', `EvaluateMulticlass(${method})`],
    identity: ['double', `EvaluateRegression(${method})[0]`],
  }[linkOf(model) as Exclude<Link, 'sorted' | 'capped'>];
  return `#include <TMVA/Reader.h>

#include <algorithm>
#include <cmath>
#include <limits>

// ${outputSentence(model, scale)}
// Call it from one thread only.
${result} ${identifierFor(file)}_tmva(${parameters}) {
  static float slots[${variables.length}];
  static TMVA::Reader* reader = [] {
    auto made = new TMVA::Reader("Silent");
${variables.map(({ Expression }, at) => `    made->AddVariable(${cppString(Expression)}, &slots[${at}]);`).join('\n')}
${files.map((name, at) => `    made->BookMVA("BDT${at}", ${cppString(name)});`).join('\n')}
    return made;
  }();
${filling}
  std::copy(inputs.begin(), inputs.end(), slots);
  return reader->${call};
}
`;
}

function foldIndex(model: Model, files: string[], target: Target): string {
  const folds = files.map((file, index) => element('Fold', { index, file }));
  return `${DECLARATION}${element('Folds', { eventId: eventIdName(model) ?? '' }, [...folds, ...summaryElements(target)])}\n`;
}

const gbrNote = (inputs: number, { sumsToScore }: Trees): string =>
  inputs > MAX_GBR_INPUTS
    ? `CMSSW's GBRForest cannot read it, as it has over ${MAX_GBR_INPUTS} inputs.`
    : `CMSSW's GBRForest gives the same output from ${sumsToScore ? 'GetAdaBoostClassifier' : 'GetGradBoostClassifier'}.`;

export const tmva: Format = {
  name: 'tmva',
  title: 'TMVA XML',
  extension: 'xml',
  consumers: 'TMVA::Reader',
  obstacle: (model) =>
    linkOf(model) === 'sorted'
      ? 'it has several quantiles, and a BDT of TMVA one target'
      : treesObstacle(model),
  scale: ({ cut }) => ({
    meaning: 'twice the signal score less 1',
    of: ([margins]) => [margins.map((margin) => Math.tanh(margin / 2))],
    cut: Number((2 * cut - 1).toFixed(15)),
  }),
  write(model, target) {
    const { features } = model.recipe;
    const { inputs, sums } = withFilledInputs(plainTrees(model), features.length);
    const variables = inputs.map((input) => variableOf(input, features));
    const texts = sums.map((sum) => weightsXml(model, sum, variables, target));
    const { files, content, companions, notes } = foldFiles(texts, target.file, 'xml', (names) =>
      foldIndex(model, names, target),
    );
    const code = snippet(model, fillingCode(model, inputs), variables, files, target);
    return {
      content: target.file.endsWith('.gz') ? gzipSync(content) : content,
      companions,
      snippets: [{ title: 'TMVA::Reader', ending: '.snippet.C', code }],
      notes: [
        ...notes,
        ...fillingNotes('TMVA', model, inputs),
        // The reader takes any other file for its old text format.
        ...(files[0].endsWith('.xml')
          ? []
          : ['TMVA::Reader opens only a plain file whose name ends in .xml.']),
        ...(linkOf(model) === 'sigmoid' ? [gbrNote(inputs.length, sums[0])] : []),
      ],
      reread: {
        by: "Separatrix's own TMVA reader",
        answers: (vectors) =>
          answersOf(
            model,
            outputs(joinFolds(texts.map((text) => readTmva(text).classifier)), filledFrame(vectors, inputs)),
          ),
      },
    };
  },
};
