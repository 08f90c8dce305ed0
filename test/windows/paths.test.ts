import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join, parse, relative, toNamespacedPath } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { findFiles } from '../../src-main/io/files/find.ts';
import { cli, cliJson } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { twoGaussians, writeEvents } from '../support/toy-events.ts';

const folder = join(scratchFolder(), "Zoë's runs [2] (μ) 100%");
const at = (...names) => join(folder, ...names);
const [text, first, second, model] = ['e.csv', 'Mc\\A1.root', 'Mc\\A2.root', 'm.json'].map((name) =>
  at(name),
);
/** A folder on a network share, such as \\server\share. */
const share = process.env.SEPARATRIX_TEST_SHARE;
let auc;

beforeAll(() => {
  mkdirSync(at('Mc'), { recursive: true });
  cliJson('convert', writeEvents(text, 1000, twoGaussians), '--out', first);
  copyFileSync(first, second);
  ({ auc } = cliJson('train', text, '--model', 'fisher', '--cut', 'a > -1', '--out', model).test);
});

describe('a FILE argument', () => {
  const both = [first, second];
  test.each([
    ['with a drive', first, [first], null],
    ['with a drive and a tree', `${first}:a/b`, [first], 'a/b'],
    ['with slashes', `${first.replaceAll('\\', '/')}:t`, [first], 't'],
    ['in another letter case', `${first.toLowerCase()}:T`, [first], 'T'],
    ['that is a folder', `${at('mc')}\\`, both, null],
    ['that is a pattern', `${at('*', 'A?.root')}:a/b`, both, 'a/b'],
    ['that is a pattern in another letter case', at('**', '*.ROOT').toUpperCase(), both, null],
    ['that is a pattern of choices', at('Mc', '{A2,B}.root'), [second], null],
    ['in the long form', `${toNamespacedPath(first)}:t`, [toNamespacedPath(first)], 't'],
  ])('%s', async (_, argument, paths, tree) => {
    expect(await findFiles(argument)).toEqual(paths.map((path) => ({ path, tree })));
  });

  test.each([
    ['the working folder', relative('.', import.meta.dirname)],
    ["the drive's root", `\\${relative(parse(import.meta.dirname).root, import.meta.dirname)}`],
  ])('that is a pattern from %s', async (_, start) => {
    expect(await findFiles(`${start}\\path*.ts`)).toEqual([{ path: import.meta.filename, tree: null }]);
  });
});

test('a tree and a Parquet file under awkward names give the same model as the text', () => {
  cliJson('convert', text, '--out', at('e[1].parquet'));
  for (const file of [`${first}:events`, at('e[1].parquet')])
    expect(cliJson('train', file, '--model', 'fisher', '--cut', 'a > -1').test.auc).toBeCloseTo(auc, 2);
});

test('a production is not scored again when its paths are typed in another letter case', () => {
  const kept = (spell) =>
    cliJson('apply', model, spell(at('Mc', '*.root')), '--out-dir', spell(at('Scores'))).outputs.map(
      (output) => output.kept,
    );
  expect(kept(String)).toEqual([false, false]);
  expect(kept((path) => path.toLowerCase())).toEqual([true, true]);
});

test.skipIf(!share)('events are read from a network share, and scores written to it', () => {
  mkdirSync(join(share, 'deep'), { recursive: true });
  cliJson('convert', text, '--out', join(share, 'deep', 'e.parquet'));
  cliJson('apply', model, join(share, '*', '*.parquet'), '--out', join(share, 'scores.csv'));
  expect(readFileSync(join(share, 'scores.csv'), 'utf8').trim().split('\n')).toHaveLength(1001);
});

test.each([
  ['an input in another letter case', text.toUpperCase(), /it is one of the inputs/],
  ['a name that Windows does not allow', at('m.json:v2'), /which Windows does not allow/],
  ['on a drive that is not there', 'Q:\\m.json', /there is no such file or folder/],
])('an output is refused if it is %s', (_, out, message) => {
  const report = at('never.html');
  expect(cli('train', text, '--report', report, '--out', out)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(report)).toBe(false);
});
