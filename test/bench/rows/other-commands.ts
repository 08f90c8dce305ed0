// The commands that have no peer's script to be compared with. Each is timed from the start of its process to the end.
import { existsSync } from 'node:fs';
import { cliJson } from '../../support/cli.ts';
import { labelledFile } from '../labelled-file.ts';
import type { Row } from '../row.ts';
import { outputFile, timedCommand } from '../whole-command.ts';

const EVENTS = 20_000;
const data = () => labelledFile(EVENTS);

type Words = (string | number)[];

function commandsRow(name: string, title: string, commands: () => Record<string, Words>): Row {
  return {
    name: `every-${name}`,
    title: `${title}, ${EVENTS.toLocaleString('en')} × 28`,
    ours: () =>
      Object.entries(commands()).map(([part, words]) => {
        const { seconds, result } = timedCommand(...words);
        return { part, seconds, auc: result.test?.auc ?? result.auc?.mean };
      }),
  };
}

/** A default BDT, and the session that trained it. */
function trained(): { model: string; session: string } {
  const [model, session] = ['default.json', 'default.separatrix'].map(outputFile);
  if (!existsSync(model)) cliJson('train', data(), '--out', model, '--save', session);
  return { model, session };
}

const each = (names: string[], command: (name: string) => [string, Words]) =>
  Object.fromEntries(names.map(command));

const STUDIES: Record<string, Words> = {
  learningCurve: [],
  settingCurve: ['--option', 'setting=depth', 'axis={"values":[2,4,6]}'],
  refitBand: ['--option', 'refits=10'],
  compareModels: ['--option', 'other=fisher'],
  efficiencyCurve: ['--option', 'column=x0'],
  dependence: ['--option', 'features=["x0","x1"]'],
  sculpting: ['--spectator', 'x27'],
  compareSets: ['--option', 'without=x0'],
};

const EXPORTS = { onnx: 'onnx', cpp: 'h', python: 'py', xgboost: 'json', tmva: 'xml' };

export const rows = [
  commandsRow('feature-command', 'Features', () => ({
    'rank --pairs': ['rank', data(), '--pairs'],
    'rank --model bdt': ['rank', data(), '--model', 'bdt'],
    'correlate, partial with PCA': ['correlate', data(), '--method', 'partial', '--pca'],
    ...each(['prune', 'probes', 'cfs', 'rfe', 'auto'], (method) => [
      `select ${method}`,
      ['select', data(), '--method', method],
    ]),
    'select annealing, 40 steps': ['select', data(), '--method', 'annealing', '--set', 'steps=40'],
    'select genetic, 2 generations': ['select', data(), '--method', 'genetic', '--set', 'generations=2'],
  })),
  commandsRow('training-command', 'Training', () => ({
    learners: ['learners'],
    cv: ['cv', data()],
    'tune, 5 trials': ['tune', data(), '--trials', 5],
    'compare, every learner': ['compare', data()],
    'combine, a stack of two': ['combine', data(), '--models', 'bdt', 'logistic'],
    retrain: ['retrain', data()],
    'auto, with 5 s': ['auto', data(), '--seconds', 5],
  })),
  commandsRow('study', 'Studies', () => ({
    ...each(Object.keys(STUDIES), (kind) => [kind, ['study', kind, data(), ...STUDIES[kind]]]),
    mismodelling: ['study', 'mismodelling', data(), '--data', labelledFile(40_000)],
  })),
  commandsRow('output', 'A default BDT', () => {
    const { model, session } = trained();
    return {
      train: ['train', data()],
      'train --report': ['train', data(), '--report', outputFile('report.html')],
      'train --results': ['train', data(), '--results', outputFile('results.root')],
      run: ['run', session],
      evaluate: ['evaluate', model, labelledFile(40_000)],
      ...each(Object.keys(EXPORTS), (format) => [
        `export ${format}`,
        ['export', model, '--format', format, '--out', outputFile(`exported.${EXPORTS[format]}`)],
      ]),
      ...each(['xgboost', 'tmva'], (format) => [
        `import ${format}`,
        ['import', outputFile(`exported.${EXPORTS[format]}`), '--out', outputFile('imported.json')],
      ]),
    };
  }),
];
