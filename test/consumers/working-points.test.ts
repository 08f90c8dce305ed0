// A flat model's named cuts select the same events in each consumer as they do here.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { designOf, flattened } from '../../src-main/contract/design.ts';
import { exportOf } from '../../src-main/formats/exports/index.ts';
import { fitDesign } from '../../src-main/learners/fit.ts';
import { margins } from '../../src-main/models/score.ts';
import { allRows } from '../../src-main/numerics/rows.ts';
import { scoreOf } from '../../src-main/statistics/scores.ts';
import { scratchFolder } from '../support/scratch.ts';
import { gaussians, modelOf } from '../support/toy-frames.ts';
import { hasConsumers, runPython } from './support.ts';

test.skipIf(!hasConsumers)(
  'named cuts select the same events in NumPy, onnxruntime, XGBoost and g++',
  async () => {
    const folder = scratchFolder();
    const frame = gaussians(600, 'points');
    const flat = { variables: [frame.columns[1].name], classes: 'background', strength: 1 };
    const design = flattened(flat, designOf({ learner: 'bdt', settings: { trees: 20 } }));
    const { classifier } = fitDesign(design, frame, allRows(frame.rowCount), { seed: 1, report() {} });
    const model = {
      ...modelOf(classifier, frame),
      cut: 0.5,
      points: [{ name: 'tight', cut: 0.8, rule: '0.8' }],
    };
    const files = { python: 'model.py', onnx: 'model.onnx', xgboost: 'model.json', cpp: 'model.h' };
    for (const [format, file] of Object.entries(files)) {
      const {
        files: [{ content }],
      } = await exportOf(model, format, file, format === 'onnx');
      writeFileSync(join(folder, file), content);
    }
    const input = Array.from(frame.labels, (_, row) =>
      frame.columns.map((column) => column.values()[row]).join(' '),
    ).join('\n');
    const expected = Array.from(margins(classifier, frame), (margin) => Number(scoreOf(margin) >= 0.8)).join(
      '',
    );
    expect(expected).toMatch(/01/);
    expect(runPython('named_cuts.py', folder, input).trim().split('\n')).toEqual([
      expected,
      expected,
      expected,
    ]);

    const main = `#include <iostream>
#include "model.h"
int main() {
  using namespace separatrix_model;
  for (float x[3]; std::cin >> x[0] >> x[1] >> x[2];) std::cout << (predict(x) >= kCut_tight);
}`;
    writeFileSync(join(folder, 'main.cpp'), main);
    execFileSync('g++', ['main.cpp', '-o', 'main'], { cwd: folder });
    expect(execFileSync(join(folder, 'main'), { input, encoding: 'utf8' })).toBe(expected);
    expect((await exportOf(model, 'tmva', 'model.xml')).points[0].cut).toBeCloseTo(0.6, 6);
  },
  60_000,
);
