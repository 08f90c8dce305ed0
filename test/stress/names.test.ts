import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseXml } from '@rgrove/parse-xml';
import { beforeAll, expect, test } from 'vitest';
import { quoteName } from '../../src-main/contract/expressions.ts';
import { cliJson } from '../support/cli.ts';
import { readEverything } from '../support/root-samples.ts';
import { writeEvents } from '../support/toy-events.ts';
import { expectNothingLeft, stressFolder } from './support.ts';

const NAMES = [
  'Δφ(μ, ν) "raw"',
  "it's </script><img src=x onerror=alert(1)>",
  'a\\b */ ${x} `y` %s \\',
  'x=1+1; DROP TABLE t; --',
  '__proto__',
  '""" ]]> &amp; $& ??/ 😀',
];
const LABEL = 'is "σ"?';
const AWKWARD = `μ's "run" <b>(2) [a] {b} $x & 100%`;

const folder = stressFolder();
const inside = join(folder, AWKWARD);
mkdirSync(inside);
const file = (ending) => join(inside, `${AWKWARD}${ending}`);

const row = ({ normal, uniform }) => {
  const label = Number(uniform() < 0.5);
  return { ...Object.fromEntries(NAMES.map((_, index) => [`x${index}`, normal() + 0.6 * label])), label };
};
const plain = writeEvents(join(folder, 'plain.csv'), 600, row);
const header = [...NAMES, LABEL].map((name) => `"${name.replaceAll('"', '""')}"`).join(',');
writeFileSync(
  file('.csv'),
  readFileSync(plain, 'utf8').replace(/.*/, () => header),
);

const DATA = [file('.csv'), '--label', LABEL];
const FEW_TREES = ['--set', 'trees=10'];
const model = file('.json');
let twin, trained;

beforeAll(() => {
  twin = cliJson('train', plain, '--label', 'label', ...FEW_TREES, '--out', join(folder, 'plain.json'));
  const outputs = ['--out', model, '--save', file('.separatrix'), '--report', file('.html')];
  trained = cliJson('train', ...DATA, ...FEW_TREES, ...outputs, '--results', file('.results.root'));
});

test('training, saving and replaying give what plain names give', () => {
  expect(trained.features).toEqual(NAMES);
  expect(trained.test.auc).toBe(twin.test.auc);
  expect(cliJson('run', file('.separatrix')).test.auc).toBe(twin.test.auc);
});

test('the report keeps them as text, and the results file opens', async () => {
  const report = readFileSync(file('.html'), 'utf8');
  expect(report).toContain('onerror=alert(1)');
  expect(report).not.toContain('<img src=x');
  for (const tree of Object.values(await readEverything(file('.results.root'))))
    expect(Object.keys(tree).length).toBeGreaterThan(NAMES.length);
});

test.each([
  ['inspect', [], ({ columns }) => columns.slice(0, -1).map(({ name }) => name)],
  ['rank', [], ({ features }) => features.map(({ name }) => name)],
  ['correlate', [], ({ names }) => names],
  ['select', ['--method', 'boruta'], ({ selected }) => selected],
  ['tune', [...FEW_TREES, '--search', 'grid', '--over', 'depth=2,3']],
  ['combine', ['--models', 'fisher', 'cuts', 'likelihood']],
  ['retrain', ['--model', 'logistic']],
  ['evaluate', []],
])('%s gives them back', (name, flags, namesOf = ({ features }) => features) => {
  const result = cliJson(name, ...(name === 'evaluate' ? [model] : []), ...DATA, ...flags);
  expect(namesOf(result).toSorted()).toEqual(NAMES.toSorted());
});

test('cuts and formulas can name them', () => {
  const sum = (names) => [
    '--define',
    `sum=${names.map(quoteName).join('+')}`,
    '--cut',
    `${quoteName(names[1])}>-1`,
  ];
  const twinNames = NAMES.map((_, index) => `x${index}`);
  expect(cliJson('cv', ...DATA, ...sum(NAMES), ...FEW_TREES).auc).toEqual(
    cliJson('cv', plain, '--label', 'label', ...sum(twinNames), ...FEW_TREES).auc,
  );
});

test.each(['csv', 'parquet'])('they survive a conversion to %s, and are scored alike', (ending) => {
  const [converted, scores, twinScores] = [
    file(`.converted.${ending}`),
    file('.scores.csv'),
    join(folder, 'scores.csv'),
  ];
  cliJson('convert', ...DATA, '--out', converted);
  cliJson('apply', model, converted, '--out', scores);
  cliJson('apply', join(folder, 'plain.json'), plain, '--out', twinScores);
  expect(readFileSync(scores, 'utf8')).toBe(readFileSync(twinScores, 'utf8'));
});

test('a ROOT file in such a folder is written, and found by its folder or a pattern', () => {
  mkdirSync(file(' root'));
  const path = join(file(' root'), `${AWKWARD}.root`);
  cliJson('apply', model, file('.csv'), '--keep', '*', '--out', path);
  expect(cliJson('inspect', file(' root')).rows).toBe(600);
  expect(cliJson('inspect', join(file(' root'), '*.root')).rows).toBe(600);
});

const syntaxChecks = {
  cpp: (code) => execFileSync('g++', ['-std=c++11', '-fsyntax-only', '-w', '-xc++', '-'], { input: code }),
  python: (code) =>
    execFileSync('python3', ['-W', 'error', '-c', 'import ast, sys; ast.parse(sys.stdin.buffer.read())'], {
      input: code,
    }),
  tmva: parseXml,
  xgboost: JSON.parse,
};

test.each(['onnx', ...Object.keys(syntaxChecks)])('they stay text in an export to %s', (format) => {
  const { files } = cliJson('export', model, '--format', format, '--out', file(`.${format}`));
  syntaxChecks[format]?.(readFileSync(files[0], 'utf8'));
  for (const snippet of files.filter((name) => name.endsWith('.py')))
    syntaxChecks.python(readFileSync(snippet));
});

test('nothing is left behind', () => expectNothingLeft(folder));
