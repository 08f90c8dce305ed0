// Readers that cannot be installed here, each as a slow twin of what its source does.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { parseXml } from '@rgrove/parse-xml';
import { mean, sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { exportOf } from '../../../src-main/formats/exports/index.ts';
import { plainTrees, withFilledInputs } from '../../../src-main/formats/exports/plain-trees.ts';
import { readAnyModel } from '../../../src-main/formats/imports/index.ts';
import { cliJson } from '../../support/cli.ts';
import { exportModels } from '../../support/export-models.ts';
import { scratchFolder } from '../../support/scratch.ts';

const folder = scratchFolder();
const models = Object.fromEntries(exportModels().map(({ name, model }) => [name, model]));
const HIGHEST = 3.4028234663852886e38;

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** The files by their endings, and the test vectors as the snippets pass them, with missing values filled in. */
async function exported(model, format, file) {
  const { files } = await exportOf(model, format, file);
  const contents = Object.fromEntries(files.map(({ ending, content }) => [ending, content]));
  const { inputs } = withFilledInputs(plainTrees(model), model.recipe.features.length);
  const rows = contents['.vectors.csv']
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number));
  const filled = (row, { feature, fill }) =>
    Number.isNaN(row[feature]) ? (fill === 'lowest' ? -HIGHEST : HIGHEST) : Math.fround(row[feature]);
  const vectors = rows.map((row) => ({ x: inputs.map((input) => filled(row, input)), expected: row.at(-1) }));
  return {
    contents,
    largestGap: (answer) => Math.max(...vectors.map(({ x, expected }) => Math.abs(answer(x) - expected))),
  };
}

const named = (element, name) => element.children.filter((child) => child.name === name);

describe.each(['bdt', 'forest', 'adaboost', 'tree'])('a %s', (name) => {
  test("is scored alike by CMSSW's GBRForest, from gzipped XML", async () => {
    const { contents, largestGap } = await exported(models[name], 'tmva', 'model.xml.gz');
    const setup = parseXml(gunzipSync(contents['']).toString()).root;
    const isGradient = named(named(setup, 'Options')[0], 'Option').some(({ text }) => text === 'Grad');
    const trees = named(named(setup, 'Weights')[0], 'BinaryTree').map((tree) => named(tree, 'Node')[0]);
    const answer = (node, x) => {
      const { IVar, Cut, res, purity } = node.attributes;
      const [left, right] = named(node, 'Node');
      if (left) return answer(x[IVar] >= Math.fround(Cut) ? right : left, x);
      return Number(isGradient ? res : purity);
    };
    const response = (x) =>
      isGradient ? Math.tanh(sum(trees, (tree) => answer(tree, x))) : mean(trees, (tree) => answer(tree, x));
    expect(largestGap(response)).toBeLessThan(1e-5);
  });

  test("is scored alike by RBDT's LoadXGBoost, which ignores default_left", async () => {
    const { contents, largestGap } = await exported(models[name], 'xgboost', 'model.json');
    expect(contents['.snippet.C']).toContain('RBDT::LoadXGBoost("model.json.rbdt.json")');
    const { gradient_booster, objective, learner_model_param } = JSON.parse(contents['.rbdt.json']).learner;
    const answer = (tree, x, node = 0) => {
      const value = Math.fround(tree.split_conditions[node]);
      if (tree.left_children[node] === -1) return value;
      return answer(
        tree,
        x,
        (x[tree.split_indices[node]] < value ? tree.left_children : tree.right_children)[node],
      );
    };
    const base = Number(learner_model_param.base_score);
    const score = (x) => {
      const total = sum(gradient_booster.model.trees, (tree) => answer(tree, x));
      return objective.name === 'binary:logistic'
        ? 1 / (1 + ((1 - base) / base) * Math.exp(-total))
        : base + total;
    };
    expect(largestGap(score)).toBeLessThan(1e-5);
  });
});

test('default_left holds booleans, as XGBoost before 1.6 requires', async () => {
  const { contents } = await exported(models.bdt, 'xgboost', 'model.json');
  const { trees } = JSON.parse(contents['']).learner.gradient_booster.model;
  expect(new Set(trees.flatMap((tree) => tree.default_left))).toEqual(new Set([true, false]));
});

test('gzipped weights are read as the plain ones are, and refused if cut short', async () => {
  const { contents } = await exported(models.bdt, 'tmva', 'model.xml');
  const packed = gzipSync(contents['']);
  expect(await readAnyModel(saved('a.xml.gz', packed))).toEqual(
    await readAnyModel(saved('a.xml', contents[''])),
  );
  await expect(readAnyModel(saved('b.xml.gz', packed.subarray(0, 99)))).rejects.toThrow(
    /b.xml.gz is gzipped, and is cut short/,
  );
});

describe('a model of XGBoost 1', () => {
  /** One split at 0, which sends a missing value high, to a margin of 1 and not -1. */
  const stump = ({ wrapper, objective = 'binary:logistic', version = [1, 7, 6] }) => {
    const tree = {
      ...{ left_children: [1, -1, -1], right_children: [2, -1, -1], split_indices: [0, 0, 0] },
      ...{ split_conditions: [0, -1, 1], default_left: [false, false, false], tree_param: {} },
    };
    const learner = {
      attributes: wrapper ? { scikit_learn: wrapper } : {},
      objective: { name: objective },
      learner_model_param: { base_score: '5E-1', num_class: '0', num_feature: '1' },
      gradient_booster: { name: 'gbtree', model: { trees: [tree], tree_info: [0], gbtree_model_param: {} } },
    };
    return saved('stump.json', JSON.stringify({ learner, version }));
  };

  test.each([
    ['-999', 2],
    ['NaN', 1],
  ])('keeps missing=%s, under a new name for its feature', (missing, signal) => {
    const [model, events] = [join(folder, 'imported.json'), saved('events.csv', 'pt\n-999\n-5\n5\n')];
    cliJson('import', stump({ wrapper: `{"missing": ${missing}}` }), '--features', 'pt', '--out', model);
    expect(cliJson('apply', model, events, '--out', join(folder, 'scores.csv')).signal).toBe(signal);
  });

  test.each([
    [[1, 2, 0], 0],
    [[1, 7, 6], 0.5],
  ])('with raw margins, from release %j, starts from %d', async (version, intercept) => {
    const { model } = await readAnyModel(stump({ objective: 'binary:logitraw', version }));
    expect(model.classifier.predictor.intercept).toBe(intercept);
  });
});
