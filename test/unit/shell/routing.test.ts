import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvFormat, csvParse, randomLcg, randomNormal, range } from 'd3';
import { describe, expect, test } from 'vitest';
import { readModel } from '../../../src-main/formats/model-file.ts';
import { memoryColumn, memoryFrame } from '../../../src-main/frames/frame.ts';
import { margins } from '../../../src-main/models/score.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { hasRealData, realFile } from '../../support/real-data.ts';
import { scratchFolder } from '../../support/scratch.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const read = (name) => csvParse(readFileSync(at(name), 'utf8'));
const normal = randomNormal.source(randomLcg(1))();

function table(name, count, row) {
  writeFileSync(at(name), csvFormat(range(count).map(row)));
  return at(name);
}

describe('--category', () => {
  // In mm the signal lies the other way. A few events are tt, and a few have no channel.
  const events = table('channels.csv', 1200, (row) => {
    const [label, channel] = [row % 2, row < 8 ? 'tt' : row < 13 ? '' : row % 4 < 2 ? 'ee' : 'mm'];
    return { x: normal() + (channel === 'mm' ? -2 : 2) * label, y: normal(), channel, label };
  });
  const data = [events, '--label', 'label', '--features', 'x', 'y', '--model', 'fisher'];

  test("takes a text's values, gives one its own model, and counts the events that get none", () => {
    const own = ['--category-model', 'mm=logistic', '--category-features', 'mm=x'];
    const trained = cliJson('train', ...data, '--category', 'channel', ...own, '--out', at('model.json'));
    expect(trained.categories.map(({ name }) => name)).toEqual(['ee', 'mm', 'tt', 'All']);
    expect(trained.test.auc).toBeGreaterThan(0.88);
    expect(trained.categories[3].values.single.value).toBeLessThan(0.6);
    expect(trained.design.own).toEqual([
      { value: 2, features: ['x'], choice: { learner: 'logistic', settings: {} } },
    ]);
    const message = (kind) => trained.findings.find((finding) => finding.kind === kind).message;
    expect(message('no-category')).toContain('5 events where channel is missing');
    expect(message('small-category')).toContain('channel is tt');

    const { notes } = cliJson('apply', at('model.json'), events, '--out', at('scores.csv'));
    expect(notes.join()).toContain('5 rows');
    expect(Number(read('scores.csv')[10].score)).toBeLessThan(1e-8);
  });

  test('goes through tuning and Auto', () => {
    const common = [...data.slice(0, -2), '--category', 'channel == "mm"'];
    const tuned = cliJson('tune', ...common, '--model', 'logistic', '--search', 'grid', '--over', 'l2=0.1,1');
    expect(tuned.best.auc).toBeGreaterThan(0.88);
    const { design, test: held } = cliJson('auto', ...common, '--trials', 2, '--no-construct');
    expect(design.children.map(({ kind }) => kind)).toContain('category');
    expect(held.auc).toBeGreaterThan(0.88);
  });

  test('serves several classes and a regression', () => {
    const kinds = table('kinds.csv', 1500, (row) => {
      const [kind, side, x] = [row % 3, row < 4 ? '' : row % 2, normal()];
      return {
        x: x + (side ? 3 : -3) * kind,
        u: x,
        side,
        kind,
        energy: (side ? 2 : -2) * x + 0.1 * normal(),
      };
    });
    const common = [
      kinds,
      '--category',
      'side > 0',
      '--set',
      'trees=30',
      'rate=0.3',
      '--out',
      at('kinds.json'),
    ];
    const classes = cliJson('train', ...common, '--label', 'kind', '--multiclass', '--features', 'x');
    expect(classes.categories.at(-1).values.gain.value).toBeGreaterThan(0);
    expect(classes.test.logLoss).toBeLessThan(0.4);
    cliJson('apply', at('kinds.json'), kinds, '--out', at('kinds-scores.csv'));

    const quantiles = ['--set', 'loss=quantile'];
    const { categories } = cliJson('train', ...common, ...quantiles, '--target', 'energy', '--features', 'u');
    expect(categories[0].values.own.value).toBeLessThan(0.4 * categories[0].values.single.value);
  });

  test('refuses a measurement', () =>
    expect(cli('train', ...data, '--category', 'x + y').stderr).toMatch(/x \+ y has over 50 values/));

  test.skipIf(!hasRealData)("lifts Fisher from 0.81 to over 0.90 on TMVA's toy", () => {
    const toy = realFile('categories/toy_sigbkg_categ_offset.root');
    const { test: held, categories } = cliJson(
      'train',
      toy,
      '--model',
      'fisher',
      '--category',
      'abs(eta) > 1.3',
    );
    expect(held.auc).toBeGreaterThan(0.9);
    expect(categories.at(-1).values.single.value).toBeCloseTo(0.81, 1.7);
  });
});

describe('--parameter', () => {
  // The background has a value too, which would give it away.
  const events = table('masses.csv', 3000, (row) => {
    const mass = row % 2 ? [100, 200, 300][row % 3] : 0;
    return { m: mass ? mass + 15 * normal() : 200 + 120 * normal(), mass, label: row % 2 };
  });
  const data = [events, '--label', 'label', '--parameter', 'mass'];

  test('gives a model that is applied and exported at any value, and never at a guessed one', async () => {
    const trained = cliJson(
      'train',
      ...data,
      '--at',
      'mass=300',
      '--set',
      'trees=40',
      '--cut',
      'm > -1000',
      '--out',
      at('scan.json'),
    );
    expect([trained.features, trained.scoredAt]).toEqual([
      ['m', 'mass_hypothesis'],
      { name: 'mass', value: 300 },
    ]);

    const apply = ['apply', at('scan.json'), events, '--out', at('scan.csv')];
    expect(cli(...apply).stderr).toContain('--at mass=100,200');
    const { notes } = cliJson(...apply, '--at', 'mass=100,350.5', '--raw', '--keep', 'm');
    expect(notes.join()).toContain('from 100 to 300, and knows nothing of 350.5');
    const rows = read('scan.csv');
    expect(rows.columns).toEqual(['m', 'score_100', 'score_100_passed', 'score_350p5', 'score_350p5_passed']);
    const { classifier } = await readModel(at('scan.json'));
    const inputs = [Float32Array.from(rows, ({ m }) => m), new Float32Array(rows.length).fill(100)];
    const expected = margins(classifier, memoryFrame(inputs.map((values) => memoryColumn('', values))));
    expect(rows.every((row, index) => Math.abs(row.score_100 - expected[index]) < 1e-6)).toBe(true);

    const judged = cliJson(
      'evaluate',
      at('scan.json'),
      events,
      '--label',
      'label',
      '--cut',
      'mass < 150',
      '--at',
      'mass=100',
    );
    expect([judged.scoredAt.value, judged.auc > 0.85]).toEqual([100, true]);

    cliJson('export', at('scan.json'), '--format', 'python', '--out', at('scan.py'));
    expect(readFileSync(at('scan.py.columns.vectors.json'), 'utf8')).toContain('mass_hypothesis');
    expect(readFileSync(at('scan.py.card.txt'), 'utf8')).toMatch(
      /pass the value of "mass".*trained at 100, 200, 300/,
    );
  });

  test('chooses a cut with every event at one value', () => {
    const flags = ['--at', 'mass=100', '--set', 'trees=40', '--cut-at', 'efficiency=0.3'];
    // Only a third of the signal lies at this value. Had each event its own, the cut would keep far less.
    expect(cliJson('train', ...data, ...flags).cut.signals[0].signalEfficiency.value).toBeCloseTo(0.3, 1);
  });

  test('refuses a feature that is made from it', () =>
    expect(cli('train', ...data, '--define', 'r=m/mass', '--features', 'm', 'r').stderr).toContain(
      '"r" cannot be among its features',
    ));

  test.skipIf(!hasRealData)(
    'scores each dark-matter mass that is left out within errors of a model of it alone',
    () => {
      const signal = ['dark-matter-masses', 'atlas-dark-matter'].flatMap((set) =>
        readdirSync(realFile(set)).flatMap((name) =>
          name.startsWith('DM_') ? realFile(`${set}/${name}`) : [],
        ),
      );
      const background = ['Non-resonant_ll', 'WZ', 'Z+jets', 'ZZ'].map((name) =>
        realFile(`atlas-dark-matter/${name}.csv`),
      );
      const { scan } = cliJson(
        'train',
        '--signal',
        ...signal,
        '--background',
        ...background,
        '--parameter',
        'mass',
        '--scan',
      );
      expect(scan.map(({ value }) => value)).toEqual([10, 100, 200, 300, 400, 500, 700, 800, 2000]);
      for (const { single, leftOut } of scan.slice(1, -1))
        expect(leftOut.auc.value).toBeGreaterThan(single.auc.value - single.auc.error);
      // Six bins that were chosen by hand give 3.0 in pyhf.
      expect(scan[3].all.significance.value).toBeCloseTo(3, 0);
    },
  );
});
