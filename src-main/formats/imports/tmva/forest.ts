import { range, sum } from 'd3-array';
import { InputError } from '../../../contract/errors.ts';
import type { Tree, Trees } from '../../../contract/model/trees.ts';
import { finiteFloat, floatAbove, floatAtLeast } from '../../../numerics/float32.ts';
import type { Side } from '../../splits.ts';
import { type Fork, layOut, summedByOutput, summingToScore } from '../outside.ts';
import { atMost, childOf, childrenOf, numberAt, type XmlElement } from './xml.ts';

export interface Voting {
  isGradient: boolean;
  /** What a leaf answers: its regression's response, 1 or -1 for its class, or its purity. */
  leaf: 'res' | 'nType' | 'purity';
  isWeighted: boolean;
  /** Whether a value on a cut counts as above it. */
  includesCut: boolean;
}

/** The log-odds that stands for an answer of exactly 1. */
export const CERTAIN = 25;
const MAX_VERDICT_NODES = 1e6;

/** A cut of `DoPreselection`, which decides an event before any tree does. */
interface Verdict extends Side {
  isSignal: boolean;
}

/** The one that prevails is first. */
function verdictsOf(weights: XmlElement, variables: number): Verdict[] {
  const all = range(variables).flatMap((feature) =>
    ['LowBkg', 'LowSig', 'HighBkg', 'HighSig'].flatMap((kind) => {
      const key = `Preselection${kind}Var${feature}`;
      if (weights.attributes[key] !== '1') return [];
      const [value, low] = [numberAt(weights, `${key}Value`), kind.startsWith('Low')];
      const atLeast = floatAtLeast(value);
      const threshold = low || atLeast > value ? atLeast : floatAbove(atLeast);
      return [{ feature, threshold, missingGoesLow: true, low, isSignal: kind.endsWith('Sig') }];
    }),
  );
  return all.reverse();
}

function forkOf(node: XmlElement, { includesCut }: Voting): Fork<XmlElement> {
  if (Number(node.attributes.NCoef) > 0)
    throw new InputError('it was trained with UseFisherCuts, and only cuts on single variables are read');
  const [left, right] = ['l', 'r'].map((pos) =>
    childrenOf(node).find((child) => child.attributes.pos === pos),
  );
  if (!left || !right) throw new InputError('it is damaged, as a node lacks a daughter');
  const cut = finiteFloat(numberAt(node, 'Cut'));
  return {
    feature: numberAt(node, 'IVar'),
    threshold: includesCut ? cut : floatAbove(cut),
    missingGoesLow: true,
    children: numberAt(node, 'cType') ? [left, right] : [right, left],
  };
}

type Node = XmlElement | { verdict: number } | { answer: number };

/** `certain` is the answer that each tree gives to an event that a verdict takes for signal. */
function readTree(
  tree: XmlElement,
  voting: Voting,
  verdicts: Verdict[],
  certain: number,
  valueOf: (answer: number) => number,
): Tree {
  const from = (verdict: number): Node => (verdict < verdicts.length ? { verdict } : childOf(tree, 'Node'));
  return layOut<Node>(from(0), (node) => {
    if ('answer' in node) return valueOf(node.answer);
    if ('verdict' in node) {
      const { low, isSignal, ...split } = verdicts[node.verdict];
      const floor = voting.leaf === 'purity' ? 0 : -certain;
      const [decided, rest] = [{ answer: isSignal ? certain : floor }, from(node.verdict + 1)];
      return { ...split, children: low ? [decided, rest] : [rest, decided] };
    }
    return numberAt(node, 'nType') === 0
      ? forkOf(node, voting)
      : valueOf(Math.fround(numberAt(node, voting.leaf)));
  });
}

/** Of several classes or a regression, where the leaves are added up as they are. `classes` is 1 for a regression. */
export function readSums(weights: XmlElement, voting: Voting, classes: number): Trees {
  const elements = childrenOf(weights, 'BinaryTree');
  if (elements.length === 0) throw new InputError('it has no trees');
  const boosts = elements.map((tree) => numberAt(tree, 'boostWeight'));
  const shares = boosts.map((boost) => (voting.isWeighted ? boost : 1));
  const total = sum(shares);
  const isMean = classes === 1 && !voting.isGradient;
  const trees = elements.map((tree, at) =>
    readTree(tree, voting, [], 0, (answer) => (isMean ? (answer * shares[at]) / total : answer)),
  );
  // A gradient-boosted regression keeps its start as the first tree's weight.
  return summedByOutput(Array<number>(classes).fill(classes === 1 && !isMean ? boosts[0] : 0), trees);
}

export function readForest(weights: XmlElement, voting: Voting, variables: number): Trees {
  const elements = childrenOf(weights, 'BinaryTree');
  if (elements.length === 0) throw new InputError('it has no trees');
  // Every tree gets its own copy of them.
  const verdicts = atMost(
    Math.ceil(MAX_VERDICT_NODES / elements.length),
    'preselection cuts',
    verdictsOf(weights, variables),
  );
  if (voting.isGradient) {
    const trees = elements.map((tree) =>
      readTree(tree, voting, verdicts, CERTAIN / 2 / elements.length, (response) => 2 * response),
    );
    return { kind: 'trees', intercept: 0, trees };
  }
  const boosts = elements.map((tree) => (voting.isWeighted ? numberAt(tree, 'boostWeight') : 1));
  const total = sum(boosts);
  const scoreOf = (answer: number): number => (voting.leaf === 'purity' ? answer : (answer + 1) / 2);
  return summingToScore(
    0,
    elements.map((tree, at) =>
      readTree(tree, voting, verdicts, 1, (answer) => (boosts[at] / total) * scoreOf(answer)),
    ),
  );
}
