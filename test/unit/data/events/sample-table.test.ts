import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { range, sum } from 'd3-array';
import { writeXlsx } from 'hucre/xlsx';
import { beforeAll, describe, expect, test } from 'vitest';
import { loadFrame } from '../../../../src-main/frames/files.ts';
import { withSignalWeights } from '../../../../src-main/learners/balance.ts';
import { processFlows } from '../../../../src-main/statistics/cut-flow.ts';
import { byProcess, hypotheses } from '../../../../src-main/statistics/yields.ts';
import { cli, cliJson } from '../../../support/cli.ts';
import { dataArguments, eventsBench } from '../../../support/events.ts';
import { PRODUCTION_FEATURES, writeProduction } from '../../../support/production.ts';
import { hasRealData, realFile } from '../../../support/real-data.ts';

const { engine, folder, analysis, call, edit, load, csv, reset } = eventsBench();
const weights = resolve(import.meta.dirname, '../../../fixtures/root/weights');
let production;
beforeAll(async () => {
  production = await writeProduction(join(folder, 'production'), { processes: 5, events: 200 });
  csv(50, (row) => ({ x: Math.sin(row), w: 2, w_alt: 3 + Math.cos(row) }), 'a.csv');
  csv(80, (row) => ({ x: Math.cos(row), w: 4, w_alt: 3 + Math.sin(row) }), 'b.csv');
});

function tableOf(...lines) {
  writeFileSync(join(folder, 'table.csv'), `${lines.join('\n')}\n`);
  return join(folder, 'table.csv');
}
const yields = async () => (await call('overview')).samples.map(({ selected }) => selected.weight);
const names = () => analysis().samples.map(({ name }) => name);
const near = (values) => values.map((value) => expect.closeTo(value, 7));
const plainYield = ({ role, trees, crossSection, luminosity, sumOfWeights }) =>
  role === 'data'
    ? trees.Events.length
    : (sum(trees.Events, (row) => row.genWeight * row.puWeight) * crossSection * luminosity) / sumOfWeights;
const groupYield = (group) =>
  sum(
    production.samples.filter((sample) => sample.group === group),
    plainYield,
  );

describe('a sample table', () => {
  test('gives each sample its yield, and makes no feature or sample of a constant or a variation', async () => {
    await load('--samples', production.table);
    expect(names()).toEqual(production.samples.map(({ name }) => name));
    expect(await yields()).toEqual(near(production.samples.map(plainYield)));
    expect(analysis().features.toSorted()).toEqual([...PRODUCTION_FEATURES, 'nJet_pt'].toSorted());
    expect(analysis().variations.map(({ name, text }) => `${name} ${text}`)).toEqual([
      'puUp genWeight * puWeightUp',
      'puDown genWeight * puWeightDown',
      'jesUp Events_jesUp',
      'jesDown Events_jesDown',
      'unclustUp _unclustUp',
      'unclustDown _unclustDown',
    ]);
  });

  test('opens as any file does, and its copied command gives the same samples', async () => {
    await call('openFiles', { paths: [production.table] });
    expect(await yields()).toEqual(near(production.samples.map(plainYield)));
    const { samples } = cliJson('inspect', ...dataArguments(analysis()));
    expect(samples.map(({ name, group, weight }) => [name, group, weight])).toEqual(
      production.samples.map((sample) => [sample.name, sample.group, expect.closeTo(plainYield(sample), 7)]),
    );
  });

  test.each([
    [
      'commas',
      ['name,files,role,cross_section,luminosity', 's,a.csv,signal,0.5,3000', 'b,b.csv,background,2,3000'],
    ],
    [
      'a title, semicolons and decimal commas',
      [
        '\uFEFFRun 2;;',
        '',
        'Name;Files;Role;Cross section;Luminosity;',
        's;a.csv;Signal;0,5;3000;',
        ';;;;;',
        'b;b.csv;BKG;2;3e3;',
      ],
    ],
    [
      'a fence around it',
      ['```', 'name,files,role,cross_section', 's,a.csv,signal,1500', 'b,b.csv,bkg,6000', '```'],
    ],
    [
      'units',
      [
        'name\tfiles\trole\tcross_section [pb]\tluminosity (fb-1)',
        's\ta.csv\tsig\t0.5\t3',
        '# none',
        'b\tb.csv\tbkg\t2\t3',
      ],
    ],
  ])('is read with %s', async (_, lines) => {
    await load('--samples', tableOf(...lines));
    expect(await yields()).toEqual(near([1500, 6000]));
  });

  test('is read from a workbook', async () => {
    const rows = [
      ['name', 'files', 'role', 'cross_section'],
      ['s', 'a.csv', 'signal', 0.5],
      ['b', 'b.csv', 'background', 2],
    ];
    writeFileSync(join(folder, 'table.xlsx'), await writeXlsx({ sheets: [{ name: 'Samples', rows }] }));
    await call('openFiles', { paths: [join(folder, 'table.xlsx')] });
    expect(await yields()).toEqual(near([0.5, 2]));
  });

  test("uses a row's constants in its weight and cut, and sums several files", async () => {
    await load(
      '--samples',
      tableOf(
        'name,files,role,weight,cut,k,era',
        's,a.csv; b.csv,signal,k * w,x > 0,1.5,2016APV',
        'b,a.csv b.csv,background,k,x <= 0 && era == "2017",3,2017',
      ),
    );
    const passing = (count, value) => sum(range(count), (row) => value(row) > 0);
    const [a, b] = [passing(50, Math.sin), passing(80, Math.cos)];
    expect(await yields()).toEqual(near([1.5 * (2 * a + 4 * b), 3 * (130 - a - b)]));
  });

  // Each fixture keeps 250 events, whose weights sum to 500, of 1,000 whose weights sum to 2,500.
  test.each([
    ['nano', 'Runs:genEventSumw', 2500],
    ['cutflow', 'cutflow:2', 2500],
    ['cutflow', 'cutflow:weighted', 2500],
    ['cutflow', 'cutflow:all', 1000],
    ['bare', 'Events:puWeight', 312.5],
    ['bare', '50', 50],
  ])('divides %s by %s', async (file, total, value) => {
    await load(
      '--samples',
      tableOf(
        'name,files,role,cross_section,luminosity,sum_of_weights,weight',
        `s,${weights}/${file}.root,signal,2,5,${total},genWeight`,
      ),
    );
    expect(await yields()).toEqual(near([(500 * 10) / value]));
  });

  test.each([
    ['b,gone.csv,background,1,1,,,', /row 3, column files: .*gone.csv/],
    ['b,b\0.csv,background,1,1,,,', /row 3, column files: .*no such file/],
    ['s,b.csv,background,1,1,,,', /row 3, column name: "s" is also the name in row 2/],
    ['b,b.csv,background,large,1,,,', /row 3, column cross_section: "large" is not a number/],
    ['b,b.csv,background,1,NaN,,,', /row 3, column luminosity: "NaN" is not a number/],
    ['b,b.csv,background,1,"59,830",,,', /row 3, column luminosity: "59,830" could be 59.83 or 59830/],
    ['b,b.csv,background,1,,,,', /row 3, column luminosity: It is empty/],
    ['b,b.csv,background,,1,,,', /row 3, column cross_section: It is empty/],
    ['b,b.csv,background,1,1,many,,', /row 3, column sum_of_weights: "many" is not a number/],
    [
      `b,${weights}/cutflow.root,background,1,1,cutflow:none,,`,
      /row 3, column sum_of_weights: .*labelled "all" and "weighted"/,
    ],
    ['b,b.csv,noise,1,1,,,', /row 3, column role: "noise" is no role/],
    ['b,b.csv,background,1,1,,v,', /row 3, column weight: .*"v"/],
    [`b,${weights}/bare.root,background,1,1,5,,w > 0`, /row 3, column cut: .*not in every file/],
    ['b,b.csv,background,1,1,,,max(x,0) > 0', /row 3, column 9: "0\) > 0" is under no title/],
    ['b,a.csv,background,1,1,,,', /row 3, column files: .*would count twice/],
  ])('refuses the row %s by its cell, and leaves the analysis as it was', async (row, message) => {
    await call('openFiles', { paths: [join(folder, 'b.csv')] });
    const before = analysis();
    const path = tableOf(
      'name,files,role,cross_section,luminosity,sum_of_weights,weight,cut',
      's,a.csv,signal,1,1,,,',
      row,
    );
    await expect(call('setSamples', { table: await call('sampleTable', { path }) })).rejects.toThrow(message);
    expect(analysis()).toBe(before);
  });

  test.each([
    [10_001, 0],
    [1, 198],
  ])('is refused with %d rows and %d constants', async (rows, constants) => {
    const titles = ['name,files,role', ...range(constants).map((at) => `c${at}`)].join();
    const path = tableOf(titles, ...range(rows).map((at) => `s${at},a.csv,signal`));
    await expect(load('--samples', path)).rejects.toThrow(/10000 rows and 200 columns/);
  });

  test('refuses a cross section under another title, unless a weight uses it', async () => {
    const path = tableOf('name,files,role,xsec', 's,a.csv,signal,3');
    await expect(load('--samples', path)).rejects.toThrow(/row 2, column xsec: .*call it cross_section/);
    await load('--samples', path, '--weight', 'xsec * w');
    expect(await yields()).toEqual([300]);
  });

  test.each([
    ['[picobarns]', '[inverse femtobarns]', 1000],
    ['(in nb)', '[1/pb]', 1000],
    ['[µb]', '[nb⁻¹]', 1000],
    ['[pb]', '[ifb]', 1000],
    ['[fb]', '(invpb)', 0.001],
    ['[PB]', '[FB^-1]', 1000],
    ['[pbarn]', '[Inverse Femto-Barn]', 1000],
    ['[pB]', '[perfb]', 1000],
    ['(combined)', '[fb-1]', 1],
    ['(table 3)', '[fb-1]', 1],
  ])('takes a cross section %s times a luminosity %s for %d events', async (first, second, events) => {
    const titles = `name,files,role,cross_section ${first},luminosity ${second}`;
    await load('--samples', tableOf(titles, 's,a.csv,signal,1,1'));
    expect(await yields()).toEqual(near([events]));
  });

  test.each([
    ['cross_section_pb', '3', /call it cross_section \[pb\]\.$/],
    ['σ (fb)', '3', /call it cross_section \[fb\]\.$/],
    ['cross_section,lumi [fb-1]', '3,59', /call it luminosity \[fb-1\]\.$/],
    ['cross_section,luminosity_invpb', '3,59', /call it luminosity \[pb-1\]\.$/],
    ['cross_section,lumiFb', '3,59', /call it luminosity \[fb-1\]\.$/],
    ['cross_section,Integrated luminosity', '3,59', /call it luminosity\.$/],
    ['cross_section,L / fb⁻¹', '3,59', /call it luminosity \[fb-1\]\.$/],
    ['cross_section,sum_gen_weights', '3,900', /call it sum_of_weights/],
    ['cross_section,nEvents', '3,900', /Give the sum_of_weights/],
    ['cross_section,k-factor', '3,1.2', /column k-factor: .*factor of the weight/],
    ['cross_section,genFiltEff', '3,0.4', /factor of the weight/],
    ['cross_section,BR', '3,2.3%', /factor of the weight/],
    ['weights', 'w * 2', /call it weight/],
    ['selection', 'x > 0', /call it cut/],
  ])('refuses the titles %s, whose last would change nothing', async (titles, cells, message) => {
    const path = tableOf(`name,files,role,${titles}`, `s,a.csv,signal,${cells}`);
    await expect(load('--samples', path)).rejects.toThrow(message);
  });

  test('keeps such constants where they are used, or could change nothing', async () => {
    const path = tableOf(
      'name,files,role,cross_section,weight,cut,k_factor,filter_eff,xsec_error [pb],selection,scale',
      's,a.csv,signal,3,w * k_factor,scale > 1,1.5,1,0.1,SR,500',
    );
    await load('--samples', path);
    expect(await yields()).toEqual(near([4.5]));
    const recorded = `s,${weights}/nano.root,signal,10,genWeight,1000`;
    await load('--samples', tableOf('name,files,role,cross_section,weight,nevents', recorded));
    expect(await yields()).toEqual(near([2]));
  });

  test('keeps its cuts and cross sections under the flags that add to them', async () => {
    const path = tableOf(
      'name,files,role,group,cross_section,cut',
      'low,a.csv,background,V,100,Entry$ < 20',
      'high,b.csv,background,V,40,Entry$ >= 20',
    );
    await load('--samples', path, '--scale', 'V=1.5', '--sample-cut', 'V=Entry$ % 2 == 0');
    expect(await yields()).toEqual(near([(150 * 10) / 50, (60 * 30) / 80]));
    await expect(load('--samples', path, '--scale', 'V=3,1')).rejects.toThrow(/each of the 2 samples/);
  });

  test('is never written over, nor are its files', () => {
    const path = tableOf('name,files,role', 's,a.csv,signal');
    for (const out of [path, join(folder, 'a.csv')])
      expect(cli('convert', '--samples', path, '--out', out).stderr).toContain('one of the inputs');
  });

  test('made from the open samples gives them again, and an edit keeps their split and typed yields', async () => {
    await load('--samples', production.table);
    await edit({ evaluation: { sampleYields: { ttbar_2017: 5, top: 9, diboson: 2 } } });
    const [before, table] = [analysis(), await call('sampleTable')];
    expect(table.rows[0].cells[1]).toBe('2017/ttH/nano_*.root:Events');
    await call('setSamples', {
      table: { ...table, rows: table.rows.map(({ number, cells }) => ({ number, cells })) },
    });
    expect(analysis().samples).toEqual(before.samples);

    table.rows[2].cells[0] = 'tt';
    table.rows[2].cells[4] = '1.6';
    await call('setSamples', { table: { ...table, rows: table.rows.slice(0, 4) } });
    expect(analysis().samples[2].sources).toEqual(before.samples[2].sources);
    expect((await yields())[2]).toBeCloseTo(2 * plainYield(production.samples[2]), 6);
    expect(analysis().evaluation.sampleYields).toEqual({ tt: 5, top: 9 });
  });

  test("keeps its constants and cuts through a column's new name and another sample's removal", async () => {
    await load(
      '--samples',
      tableOf('name,files,role,cut,k', 's,a.csv,signal,x > -2,3', 'b,b.csv,background,,5'),
      '--weight',
      'k',
    );
    await call('renameColumns', {
      renames: [
        { from: 'k', to: 'factor' },
        { from: 'x', to: 'y' },
      ],
    });
    await call('changeSample', { name: 'b', sample: null });
    expect(await yields()).toEqual([150]);
  });
});

describe('groups', () => {
  const trained = async () => (await engine.runs.complete('train', {})).result.test.cuts;
  const expected = (cuts, index = 0) =>
    Object.fromEntries(
      byProcess(hypotheses(cuts, analysis().evaluation)[index].samples).map(({ name, weight }) => [
        name,
        weight.at(-1),
      ]),
    );
  const [ttH, top, diboson, tHq] = ['ttH', 'top', 'diboson', 'tHq'].map(
    (group) => () => expect.closeTo(groupYield(group), 6),
  );

  test('are what the cut flow and the histograms sum', async () => {
    await load('--samples', production.table);
    const groups = ['ttH', 'top', 'diboson', 'data', 'tHq'];
    const wanted = groups.map((group) => [group, expect.closeTo(groupYield(group), 6)]);
    expect(
      processFlows(await call('cutFlow')).map(({ process, yields }) => [process, yields.at(-1).weight]),
    ).toEqual(wanted);
    expect(
      (await call('sampleHistograms', { column: 'HT' })).series.map(({ sample, sums }) => [
        sample,
        sum(sums.weight),
      ]),
    ).toEqual(wanted);
  });

  test('make one signal of its years, in training and in the yields, which may be typed for either', async () => {
    await load('--samples', production.table, '--features', 'HT', 'mjj');
    await edit({ settings: { bdt: { trees: 3 } } });
    const frame = loadFrame(await engine.data.frame(analysis(), 'train', { columns: [] }, {}));
    const equal = withSignalWeights(frame, { signals: 'equal' }).weights;
    const total = (values, ...samples) =>
      sum(values, (weight, row) => weight * samples.includes(frame.samples[row]));
    expect(total(equal, 0, 1) / total(equal, 8, 9)).toBeCloseTo(1, 10);
    expect(total(equal, 0) / total(equal, 1)).toBeCloseTo(
      total(frame.weights, 0) / total(frame.weights, 1),
      10,
    );

    const cuts = await trained();
    expect(expected(cuts)).toEqual({ ttH: ttH(), top: top(), diboson: diboson() });
    expect(expected(cuts, 1)).toEqual({ tHq: tHq(), top: top(), diboson: diboson() });
    await edit({ evaluation: { sampleYields: { top: 70, WW_2017: 1 }, expected: { signal: 4 } } });
    const [four, seventy, others] = near([4, 70, 1 + plainYield(production.samples[5])]);
    expect(expected(cuts)).toEqual({ ttH: four, top: seventy, diboson: others });
  });

  test("come from a column's values, which is then no feature", async () => {
    const kinds = ['higgs', 'top', 'Z', 'Z'];
    const path = csv(400, (row) => ({
      x: Math.sin(row) + (row % 4 === 0),
      code: row % 4,
      kind: kinds[row % 4],
      label: Number(row % 4 === 0),
      weight: 1 + (row % 4),
    }));
    await load(path, '--group-by', 'kind');
    await edit({ settings: { bdt: { trees: 3 } } });
    const [higgs, tops, z] = near([100, 200, 700]);
    expect(expected(await trained())).toEqual({ higgs, top: tops, Z: z });
    await call('setGroupBy', { column: 'code' });
    expect(analysis().features).toEqual(['x']);
    const { series } = await call('sampleHistograms', { column: 'x' });
    expect(series.map(({ sample, sums }) => [sample, sum(sums.weight)])).toEqual(
      [0, 1, 2, 3].map((code) => [`code ${code}`, 100 * (1 + code)]),
    );
  });

  test.skipIf(!hasRealData)('of the FAIR Universe file add up to its classes', () => {
    const file = realFile('fair-universe/FAIR_Universe_HiggsML_data.parquet');
    const { groups, classes } = cliJson('inspect', file, '--group-by', 'detailed_labels');
    expect(groups.map(({ name }) => name)).toEqual(['htautau', 'diboson', 'ttbar', 'ztautau']);
    expect(sum(groups.slice(1), ({ weight }) => weight)).toBeCloseTo(classes.background.weight, 6);
  });
});

describe('variations', () => {
  const texts = () =>
    analysis()
      .variations.filter(({ kind }) => kind === 'weight')
      .map(({ text }) => text);

  test('that were recognised follow the weight, and stay away once removed', async () => {
    const [signal, , background] = production.samples;
    await call('openFiles', { paths: [signal.paths[0], background.paths[0]] });
    expect(texts()).toEqual([]);
    await edit({ weight: 'genWeight * puWeight' });
    await edit({ weight: '2 * puWeight' });
    expect(texts()).toEqual(['2 * puWeightUp', '2 * puWeightDown']);
    await call('setVariations', {
      variations: analysis().variations.filter(({ name }) => !name.startsWith('jes')),
    });
    await call('openFiles', { paths: [background.paths[1]] });
    expect(analysis().variations.map(({ name }) => name)).toEqual([
      'unclustUp',
      'unclustDown',
      'puUp',
      'puDown',
    ]);
  });

  test('of samples with weights of their own shift each by its factor', async () => {
    await load('--samples', production.table, '--sample-weight', 'top=3 * genWeight * puWeight');
    const { nominal, varied } = await call('variationEffect', { name: 'puUp' });
    const shifted = sum(
      production.samples.filter(({ role }) => role === 'background'),
      (sample) => {
        const Events = sample.trees.Events.map((row) => ({ ...row, puWeight: row.puWeightUp }));
        return plainYield({ ...sample, trees: { Events } }) * (sample.group === 'top' ? 3 : 1);
      },
    );
    expect([nominal.background, varied.background / shifted]).toEqual(
      near([3 * groupYield('top') + groupYield('diboson'), 1]),
    );
  });

  test('that are stated take their columns from the features, and must reach a sample', async () => {
    const files = ['--signal', join(folder, 'a.csv'), '--background', join(folder, 'b.csv'), '--weight', 'w'];
    for (const variation of ['alt=suffix:_alt', 'alt=weight:w_alt']) {
      await load(...files, '--variation', variation);
      expect(analysis().features).toEqual(['x']);
    }
    await expect(load(...files, '--variation', 'alt=suffix:_other')).rejects.toThrow(
      /reaches no simulated sample/,
    );
  });
});

describe('samples without a table', () => {
  function written(...paths) {
    for (const path of paths.map((own) => join(folder, 'named', own))) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, readFileSync(join(folder, 'a.csv')));
    }
  }
  const at = (path) => join(folder, 'named', path);
  beforeAll(() => {
    for (const own of ['ttH', 'tHq', 'WW', '2018/WW']) written(`${own}/nano_1.csv`, `${own}/nano_2.csv`);
    written('data/ttbar_1.csv', 'data/ttbar_2.csv', 'data/susy_1.csv', 'ZZ/240101_120000/0000/tree_1.csv');
  });

  test.each([
    [
      ['ttH', 'tHq/', 'WW'],
      ['ttH', 'tHq', 'WW'],
    ],
    [
      ['ttH/nano_*.csv', 'tHq/*.csv', 'ZZ/*/*/*.csv'],
      ['ttH', 'tHq', 'ZZ'],
    ],
    [
      ['data/ttbar_*.csv', 'data/susy_1.csv'],
      ['ttbar', 'susy_1'],
    ],
    [
      ['WW', '2018/WW'],
      ['named/WW', '2018/WW'],
    ],
    [
      ['ttH/nano_1.csv', 'tHq/nano_1.csv'],
      ['ttH/nano_1', 'tHq/nano_1'],
    ],
  ])('%j are named %j, in either order', async (paths, wanted) => {
    await load('--signal', at(paths[0]), '--background', ...paths.slice(1).map(at));
    expect(names()).toEqual(wanted);
    await reset();
    await call('openFiles', { paths: paths.toReversed().map(at) });
    expect(names()).toEqual(wanted.toReversed());
  });

  test("are still known to flags by their files' names", () => {
    const files = ['--signal', at('ttH'), '--background', at('tHq'), at('WW')];
    const { samples } = cliJson(
      'inspect',
      ...files,
      '--scale',
      'nano=2',
      '--scale',
      'tHq/nano=3',
      '--sample-cut',
      'WW=Entry$ < 5',
    );
    expect(samples.map(({ name, rows, weight }) => [name, rows, weight])).toEqual([
      ['ttH', 100, 200],
      ['tHq', 100, 300],
      ['WW', 10, 10],
    ]);
  });
});
