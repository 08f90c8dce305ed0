import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { eventsBench } from '../../../support/events.ts';
import { hasRealData, realFile } from '../../../support/real-data.ts';

const { engine, call, analysis, edit, frame, load } = eventsBench();

/** Opens files with every default, as dropping them on the window does. */
async function open(...names) {
  await call('openFiles', { paths: names.map(realFile) });
  const findings = await call('dataFindings');
  const columnsOf = (kind) =>
    findings
      .filter((finding) => finding.kind === kind)
      .flatMap(({ columns }) => columns)
      .sort();
  const roles = Object.fromEntries(
    analysis().samples.map(({ name, role, use }) => [name, use === 'split' ? role : `${role} ${use}`]),
  );
  return { ...analysis(), findings, columnsOf, roles };
}

describe.skipIf(!hasRealData)('the public data sets, with default settings', () => {
  test.each([
    [['higgs/Higgs_data.root'], 28, { sig_tree: 'signal', bkg_tree: 'background' }],
    [['aleph/AlephBtag_MC_train_Nev5000.csv'], 10, { AlephBtag_MC_train_Nev5000: 'labelled' }],
    [
      ['signal_train', 'background_train', 'signal_test', 'background_test'].map(
        (name) => `course/BDT_${name}.txt`,
      ),
      3,
      {
        BDT_signal_train: 'signal train',
        BDT_background_train: 'background train',
        BDT_signal_test: 'signal test',
        BDT_background_test: 'background test',
      },
    ],
  ])('%s is clean, and raises no alarm', async (files, count, expected) => {
    const { features, findings, roles } = await open(...files);
    expect(roles).toEqual(expected);
    expect(features).toHaveLength(count);
    expect(findings).toEqual([]);
  });

  test('HIGGS: the two spellings of the jets are joined', async () => {
    const { features, label } = await open('higgs/Higgs_data.root', 'higgs/higgs.csv');
    expect(features).toHaveLength(28);
    await load(realFile('higgs/Higgs_data.root'), '--test', realFile('higgs/higgs.csv'), '--label', 'label');
    expect(label?.column).toBe('label');
    expect(analysis().features).toHaveLength(28);
    // The two files have 22 events in common.
    expect([(await frame('train')).rowCount, (await frame('test')).rowCount]).toEqual([19_978, 10_984]);
  });

  test('MAGIC: the last column is the label, and g is signal', async () => {
    const { label, features, findings } = await open('uci/magic04.data');
    expect(label).toEqual({ column: 'c11', signal: ['g'], background: ['h'] });
    expect(features).toHaveLength(10);
    expect(findings.map(({ message }) => message)).toEqual([expect.stringMatching(/^115 duplicate rows/)]);
  });

  test('Spambase: its duplicates are found, and the button drops them', async () => {
    const { findings, features } = await open('uci/spambase.data');
    expect(features).toHaveLength(57);
    expect(findings.map(({ kind }) => kind)).toEqual(['duplicates']);
    expect(findings[0].message).toMatch(/^391 duplicate rows.*stay on one side/);
    await edit(findings[0].fixes.at(-1).edit);
    expect((await frame('all')).rowCount).toBe(4601 - 391);
  });

  test('Wisconsin: the ID is no feature, and ? is missing', async () => {
    const { label, eventId, features } = await open('uci/breast-cancer-wisconsin.data');
    expect([label.signal, eventId, features.length]).toEqual([['4'], ['c1'], 9]);
    expect((await call('columnStatistics', { columns: ['c7'] }))[0].missing).toBe(16);
  });

  test('the exam: an ID first and the class last', async () => {
    const { label, eventId, features, roles, findings } = await open(
      'course/breast-cancer-wisconsin_train-test.txt',
    );
    expect([label.column, eventId, features.length, Object.values(roles)]).toEqual([
      'c11',
      ['c1'],
      9,
      ['labelled'],
    ]);
    expect(findings.flatMap(({ columns }) => columns)).toEqual([]);
  });

  test("the 16 variables: the index is left out, and the row's parity can be the label", async () => {
    await load(realFile('course/BDT_16var.txt'), '--define', 'even=Entry$ % 2 == 0', '--label', 'even');
    expect(analysis().features).toEqual(Array.from({ length: 16 }, (_, index) => `c${index + 2}`));
    expect([...(await frame('all')).labels.subarray(0, 4)]).toEqual([1, 0, 1, 0]);
  });

  test('ATLAS Higgs: -999, the weights, the label and the ID', async () => {
    const { features, weight, eventId, columnsOf, roles, findings } = await open('atlas-higgsml');
    expect(roles).toEqual({ train_sml_bg: 'background', train_sml_sig: 'signal' });
    expect([weight, eventId]).toEqual(['Weight', ['EventId']]);
    expect(features.filter((name) => /^(DER|PRI)_/.test(name))).toEqual(features);
    expect(features).toHaveLength(30);
    expect(columnsOf('leak')).toEqual(['KaggleWeight', 'Label']);
    expect(columnsOf('sentinel')).toHaveLength(11);
    expect(findings.every(({ handled }) => handled)).toBe(true);
    expect((await frame('all')).columns.some((column) => column.values().includes(-999))).toBe(false);
    const [mass] = await call('columnStatistics', { columns: ['DER_mass_MMC'] });
    expect(mass.min).toBe(-999);
    expect(mass.missing).toBeGreaterThan(1000);
  });

  test('ATLAS dark matter: two signals, four backgrounds and negative weights', async () => {
    const { roles, weight } = await open(
      ...readdirSync(realFile('atlas-dark-matter')).map((name) => `atlas-dark-matter/${name}`),
    );
    expect(Object.keys(roles).filter((name) => roles[name] === 'signal')).toEqual(['DM_300', 'DM_800']);
    expect(Object.values(roles).filter((role) => role === 'background')).toHaveLength(4);
    expect(weight).toBe('totalWeight');
    expect((await frame('all')).weights.filter((value) => value < 0)).toHaveLength(2554);
  });

  test('TMVA: only the background has a weight', async () => {
    const { roles, features, findings } = await open('tmva/tmva_class_example.root');
    expect(roles).toEqual({ TreeS: 'signal', TreeB: 'background' });
    expect(features).toEqual(['var1', 'var2', 'var3', 'var4']);
    expect(findings.map(({ kind }) => kind)).toContain('weights');
    const { weights } = await frame('all');
    expect([new Set(weights.subarray(0, 6000)).size, new Set(weights.subarray(6000)).size]).toEqual([
      1, 6000,
    ]);
  });

  test('CMS VBF: psKD gives the class away', async () => {
    const { roles, columnsOf } = await open('cms-vbf');
    expect(roles).toEqual({
      ggf13TeV_test: 'background test',
      ggf13TeV_train: 'background train',
      vbf13TeV_test: 'signal test',
      vbf13TeV_train: 'signal train',
    });
    expect(columnsOf('leak')).toEqual(['int_weight', 'psKD']);
    expect([columnsOf('constant'), columnsOf('sentinel')]).toEqual([['gravKD'], []]);
  });

  test('CMS lists: truth is left out, and a list gives features or rows', async () => {
    const { features, weight } = await open('cms-jagged/single_top.root', 'cms-jagged/ww.root');
    expect(weight).toBe('EventWeight');
    expect(features.filter((name) => name.startsWith('MC'))).toEqual([]);

    await call('expandLists', { columns: ['Jet_E'], leading: 1, reductions: ['Length'] });
    const [jets, length, first] = (await frame('all', ['NJet', 'Jet_E_length', 'Jet_E_0'])).columns.map(
      (column) => column.values(),
    );
    expect(length).toEqual(jets);
    expect([...first].map(Number.isNaN)).toEqual([...jets].map((count) => count === 0));

    await call('setObjects', { column: 'Jet_E' });
    expect(analysis().features).toEqual(expect.arrayContaining(['Jet_E', 'Jet_Px', 'Jet_btag']));
    expect((await call('overview')).columns.find(({ name }) => name === 'Muon_E').list).toBe(true);
    expect(analysis().features).not.toContain('Muon_E');
    const parts = [await frame('train'), await frame('test')];
    expect(parts[0].rowCount + parts[1].rowCount).toBe(jets.reduce((sum, count) => sum + count));
    const [train, held] = parts
      .map((part) => part.identity())
      .map(({ sources, entries }) => new Set([...entries].map((entry, row) => `${sources[row]} ${entry}`)));
    expect([...held].filter((event) => train.has(event))).toEqual([]);
  });

  test.each([[['--train-counts', '500,300']], [['--test-if', 'Jet_E > 100']]])(
    'CMS lists: %s holds out the same events when the rows are jets',
    async (split) => {
      const files = [
        '--signal',
        realFile('cms-jagged/single_top.root'),
        '--background',
        realFile('cms-jagged/ww.root'),
      ];
      const heldOut = async (...flags) => {
        await load(...files, ...split, '--cut', 'NJet > 0', '--features', 'MET_px', ...flags);
        const { sources, entries } = (await frame('test')).identity();
        return new Set([...entries].map((entry, row) => `${sources[row]} ${entry}`));
      };
      const events = await heldOut();
      expect(events.size).toBeGreaterThan(1000);
      expect(await heldOut('--objects', 'Jet_E')).toEqual(events);

      const jets = (await frame('all')).rowCount;
      await edit({ distinctBy: ['MET_px', 'MET_py'] });
      expect((await frame('all')).rowCount).toBeGreaterThan(0.9 * jets);
    },
  );

  test('Belle II: only reconstructed quantities are features', async () => {
    const { features, roles } = await open('belle2/signal.root', 'belle2/ccbar.root');
    expect(roles).toEqual({ signal: 'signal', ccbar: 'background' });
    expect(features).toEqual(['B_deltaE', 'K_p', 'K_theta', 'B_R2', 'B_cosTBTO']);
  });

  test('FAIR Universe: -25, labels and weights', async () => {
    const { label, weight, features, sentinels, columnsOf } = await open(
      'fair-universe/FAIR_Universe_HiggsML_data.parquet',
    );
    expect([label.column, weight, features.length]).toEqual(['labels', 'weights', 28]);
    expect(sentinels.map(({ value, columns }) => [value, columns.length])).toEqual([[-25, 10]]);
    expect(columnsOf('leak')).toEqual(['detailed_labels']);
  });

  test('NanoAOD: its branches are listed, and only those used are read', async () => {
    const { features, samples } = await open('root-formats/nanoAOD_2015_CMS_Open_Data_ttbar.root');
    expect(features).toEqual([]);
    expect((await call('overview')).columns).toHaveLength(947);
    await call('histograms', { columns: ['MET_pt', 'Jet_pt'] });
    const { parts } = engine.data.store.catalogue.table(samples[0].sources[0]);
    expect(parts.flatMap(({ columns }) => columns.map(({ name }) => name)).sort()).toEqual([
      'Jet_pt',
      'MET_pt',
      'event',
      'genWeight',
    ]);
  });
});
