import { expect, test } from 'vitest';
import { nearestName } from '../../../src-main/expressions/nearest.ts';
import { readTmva } from '../../../src-main/formats/imports/tmva/index.ts';

function weights({ variables = 1, transformations = 0, trees = 1, cuts = 0 }) {
  const preselection = Array.from(
    { length: cuts },
    (_, at) => `PreselectionLowBkgVar${at}="1" PreselectionLowBkgVar${at}Value="0"`,
  );
  return `<MethodSetup Method="BDT::B"><GeneralInfo/><Options><Option name="BoostType">Grad</Option></Options>
    <Variables>${'<Variable Expression="x"/>'.repeat(variables)}</Variables>
    <Transformations>${'<Transform Name="Decorrelation"><Matrix>1</Matrix></Transform>'.repeat(transformations)}</Transformations>
    <Weights ${preselection.join(' ')}>${'<BinaryTree><Node nType="1" purity="1"/></BinaryTree>'.repeat(trees)}</Weights></MethodSetup>`;
}

test('TMVA weights within the limits are read', () => {
  expect(readTmva(weights({ transformations: 10, cuts: 1 })).classifier.steps).toHaveLength(10);
});

test.each([
  [{ variables: 1001, transformations: 1 }, '1001 variables to transform, and the limit is 1000'],
  [{ transformations: 11 }, '11 transformations, and the limit is 10'],
  [{ variables: 600, cuts: 600, trees: 2000 }, '600 preselection cuts, and the limit is 500'],
])('TMVA weights with %j are refused', (sizes, message) => {
  expect(() => readTmva(weights(sizes))).toThrow(message);
});

test('an unknown kind of boosting is not taken for AdaBoost', () => {
  expect(() => readTmva(weights({}).replace('Grad', 'Gard'))).toThrow('its BoostType, Gard, is none of');
});

test('a name of great length is not compared with others', () => {
  expect(nearestName('x'.repeat(150_000), ['x'.repeat(150_001)])).toBeUndefined();
});
