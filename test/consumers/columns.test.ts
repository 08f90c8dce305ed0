// Exports that are given a file's own columns, in the real consumers, against `apply` on the same file.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { recipeInputs, sentinelsAs, sentinelsOf } from '../../src-main/expressions/recipe.ts';
import { computationOf, recipeSql } from '../../src-main/formats/exports/columns/computation.ts';
import { exportOf } from '../../src-main/formats/exports/index.ts';
import { readModel } from '../../src-main/formats/model-file.ts';
import { candidatesOfEachKind } from '../support/candidates.ts';
import { collisions, writeListedCollisions } from '../support/collisions.ts';
import { eventsBench } from '../support/events.ts';
import {
  COLUMNS,
  listExpressions,
  ROWS,
  scalarExpressions,
  SENTINELS,
  writeAwkwardTable,
} from '../support/random-expressions.ts';
import { hasRealData, realFile } from '../support/real-data.ts';
import { runMacro } from '../support/root-peer.ts';
import { modelOf } from '../support/toy-frames.ts';
import { hasConsumers, program, runPython } from './support.ts';

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const COUNT = Number(process.env.FUZZ_ROUNDS ?? 80);

const { engine, call, csv, edit, load, folder } = eventsBench();
const read = (name) => readFileSync(join(folder, name), 'utf8');
const write = (name, content) => writeFileSync(join(folder, name), content);
const rowsIn = (name) =>
  read(name)
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' ').map(Number));
const awkward = join(folder, 'awkward.root');
const cases = {};

/** What `apply` writes: for each row the score, and then each feature as the model takes it. */
async function applied(name, { recipe }, source) {
  write(`${name}.json`, JSON.stringify(cases[name].model));
  const [path, out] = ['json', 'csv'].map((ending) => join(folder, `${name}.${ending}`));
  const keep = recipe.objects === null ? recipe.features : [];
  await call('applyModel', { model: { path }, paths: [source], out, keep, guess: false });
  const lines = read(`${name}.csv`).split('\n').slice(1, -1);
  if (recipe.objects !== null)
    return lines.flatMap((line) => JSON.parse(/\[.*?\]/.exec(line)[0]).map((score) => [score ?? NaN]));
  const sql = recipeSql(recipe, recipe.columns);
  const sentinels = keep.map((feature) => sentinelsAs('float64', sql.feature(feature).sentinels));
  return lines.map((line) => {
    const cells = line.split(',').map((cell) => ({ true: 1, false: 0 })[cell] ?? parseFloat(cell));
    const features = keep.map((_, at) => (sentinels[at].includes(cells[at]) ? NaN : Math.fround(cells[at])));
    return [cells[keep.length], ...features.map((value) => (Number.isFinite(value) ? value : NaN))];
  });
}

async function add(name, model, source, formats) {
  cases[name] = { model, source };
  cases[name].expected = await applied(name, model, source);
  write(`${name}.source`, source);
  for (const [format, extension] of Object.entries({ cpp: 'h', python: 'py', onnx: 'onnx' })) {
    if (!formats.includes(format)) continue;
    const { files, notes } = await exportOf(model, format, `${name}.${extension}`);
    expect(notes[0]).toMatch(/takes the file's own columns/);
    for (const { ending, content } of files) write(`${name}.${extension}${ending}`, content);
  }
}

/** Its features are the expressions, and its two folds' scores rise with a few of them. */
function modelOfExpressions(texts, cuts, objects = null) {
  const columns = COLUMNS.map(({ name, type, list }) => ({ name, stored: name, type, list }));
  const formulas = texts.map((expression, at) => ({ name: `f${at}`, expression }));
  const given = { renames: [], sentinels: SENTINELS, objects: null, formulas };
  const sql = recipeSql({ ...given, formulas: [...formulas] }, columns);
  const features = formulas.flatMap(({ name }, at) => {
    if (objects || !sql.column(name).list) return name;
    const reductions = [`Sum$(${name} * (Iteration$ + 1))`, `${name}[n]`, `Length$(${name})`];
    return reductions.map(
      (expression, kind) => formulas[formulas.push({ name: `f${at}_${kind}`, expression }) - 1].name,
    );
  });
  const member = (slope) => ({
    steps: [
      { kind: 'impute', fill: features.map(() => 0.25), flagged: [] },
      { kind: 'standardise', mean: features.map(() => 0), factor: features.map(() => 1) },
    ],
    predictor: { kind: 'linear', intercept: 0, coefficients: features.map((_, at) => (at % 5 ? 0 : slope)) },
  });
  const model = modelOf(
    { predictor: { kind: 'folds', members: [1e-4, -2e-4, 3e-4].map(member) } },
    { columns: [] },
  );
  const recipe = { ...given, objects, cuts, features, eventId: 'event', ranges: [] };
  return {
    ...model,
    recipe: { ...recipe, columns: columns.filter(({ name }) => recipeInputs(recipe).includes(name)) },
  };
}

async function trained(...words) {
  await load(...words);
  await edit({ settings: { bdt: { trees: 30, patience: 0 } } });
  const { id } = await engine.runs.complete('train', { learner: 'bdt' });
  await call('saveModel', { id, path: join(folder, 'trained.json') });
  return readModel(join(folder, 'trained.json'));
}

const defining = (formulas) => [
  ...formulas.flatMap((it) => ['--define', it]),
  '--features',
  ...formulas.map((it) => it.split('=')[0]),
];

async function addRealFiles() {
  const [signal, background] = ['sig', 'bg'].map((name) => realFile(`atlas-higgsml/train_sml_${name}.csv`));
  const [lead, second] = ['leading', 'subleading'].map(
    (it) => `PRI_jet_${it}_pt, PRI_jet_${it}_eta, PRI_jet_${it}_phi, 0`,
  );
  const higgs = await trained(
    ...['--signal', signal, '--background', background, '--cut', 'PRI_met > 15 && PRI_jet_leading_pt < 150'],
    ...defining([
      `m_jj=masked(invariantMass(${lead}, ${second}))`,
      'dR=deltaR(PRI_tau_eta, PRI_tau_phi, PRI_lep_eta, PRI_lep_phi)',
      'mT=transverseMass(PRI_lep_pt, PRI_lep_phi, PRI_met, PRI_met_phi)',
      'softer=min(PRI_jet_subleading_pt, PRI_tau_pt)',
      'ht=PRI_tau_pt + PRI_jet_leading_pt',
      'phi=atan2(sin(PRI_tau_phi) + sin(PRI_lep_phi), cos(PRI_tau_phi) + cos(PRI_lep_phi))',
    ]),
    ...['DER_mass_MMC', 'PRI_jet_num'],
  );
  expect(sentinelsOf(higgs.recipe, 'softer')).toEqual([-999]);
  await add('higgs', higgs, signal, ['cpp', 'python', 'onnx']);

  const [top, ww] = ['single_top', 'ww'].map((name) => realFile(`cms-jagged/${name}.root`));
  const classes = ['--signal', top, '--background', ww];
  const events = await trained(
    ...[...classes, '--cut', 'hypot(Muon_Px, Muon_Py) > 20 || NJet > 1'],
    ...defining([
      'ht=Sum$(hypot(Jet_Px, Jet_Py))',
      'tag=Max$(masked(Jet_btag))',
      'm=invariantMassXYZE(Jet_Px[0], Jet_Py[0], Jet_Pz[0], Jet_E[0], Jet_Px[1], Jet_Py[1], Jet_Pz[1], Jet_E[1])',
      'iso=Alt$(Muon_Iso[0], Electron_Iso[0])',
      'good=Sum$(Jet_ID && Jet_E > 50)',
    ]),
  );
  await add('jagged', events, top, ['cpp']);
  const jets = await trained(
    ...[...classes, '--objects', 'Jet_E', '--cut', 'Jet_E > 50'],
    ...[...defining(['share=Jet_E / Sum$(Jet_E)']), 'Jet_btag', 'NJet'],
  );
  await add('jets', jets, top, ['cpp']);
}

/** A model of every kind of formula that Construct writes, and one of a text column's features. */
async function addConstructed() {
  const next = collisions();
  const flat = csv(300, () => ({ ...next(), channel: ['ee', 'emu', 'mumu'][Math.floor(next().met_pt) % 3] }));
  const listed = await writeListedCollisions(join(folder, 'listed.root'), 300);
  for (const [name, path, texts, formats] of [
    ['flat', flat, ['channel'], ['cpp', 'python', 'onnx']],
    ['listed', listed, [], ['cpp']],
  ]) {
    await load(path, '--missing', -999);
    const formulas = candidatesOfEachKind((await call('particles')).particles).map(
      ({ expression }, at) => `c${at}=masked(${expression})`,
    );
    await add(name, await trained(path, '--missing', -999, ...defining(formulas), ...texts), path, formats);
  }
  expect(cases.flat.model.recipe.features).toContain('channel_emu');
}

/** A TLorentzVector is stored whole, under a name that may end in a dot. */
async function addFourVectors() {
  const path = join(folder, 'vectors.root');
  write(
    'vectors.C',
    `#include <TLorentzVector.h>
    void vectors() {
      TFile file("${path}", "RECREATE");
      TTree tree("events", "");
      TLorentzVector a, b;
      int label;
      tree.Branch("a.", &a), tree.Branch("b", &b), tree.Branch("label", &label);
      for (int row = 0; row < 200; row++) {
        label = row % 2;
        for (auto* own : {&a, &b}) own->SetPtEtaPhiM(gRandom->Exp(30 + 30 * label), gRandom->Gaus(), row, 5);
        tree.Fill();
      }
      tree.Write();
    }`,
  );
  runMacro(join(folder, 'vectors.C'));
  await add('vectors', await trained(path, ...defining(['pt=a.Pt()', 'et=b.Et()'])), path, ['cpp']);
}

const agree = (found, expected, tolerance) =>
  Number.isNaN(expected) ? Number.isNaN(found) : Math.abs(found - expected) <= tolerance;

/** Each row has the score, and then perhaps the features. */
function expectAgreement(name, found, expected = cases[name].expected) {
  const { features, formulas } = cases[name].model.recipe;
  const scored = expected.filter(([score]) => !Number.isNaN(score)).length;
  expect([found.length, scored > 10]).toEqual([expected.length, true]);
  for (let at = 0; at < Math.min(found[0].length, expected[0].length); at++) {
    const tolerance = (value) => (at === 0 ? 1e-6 : 2e-7 * Math.abs(value) + 1e-15);
    const row = expected.findIndex((own, row) => !agree(found[row][at], own[at], tolerance(own[at])));
    const what = formulas.find((formula) => formula.name === features[at - 1]?.replace(/(?<=^f\d+)_\d/, ''));
    expect
      .soft(found[row]?.[at], `${name}, row ${row}: ${features[at - 1] ?? 'score'} ${what?.expression}`)
      .toBe(expected[row]?.[at]);
  }
}

/** A double would round the 64-bit integers. */
function vectorsOf(file) {
  const text = read(`${file}.columns.vectors.json`).replace(
    /(?<=[[ ])-?\d{16,}(?=[,\]])/g,
    '{"digits": "$&"}',
  );
  const exactly = (_, value) => (value?.digits ? BigInt(value.digits) : (value ?? NaN));
  const { columns, features, expected } = JSON.parse(text, exactly);
  return {
    columns,
    expected: expected.map((score, row) => [score, ...Object.values(features).map((it) => Number(it[row]))]),
  };
}

function cellText(cell) {
  if (Array.isArray(cell)) return [cell.length, ...cell.map(cellText)].join(' ');
  return typeof cell === 'string'
    ? `${Buffer.byteLength(cell)} ${cell}`
    : Object.is(cell, -0)
      ? '-0'
      : String(cell);
}

/** A block of C++ that answers for the events in the file `input`, which it also writes. */
function cppBlock(name, input, columns) {
  const { inputs, objects } = computationOf(cases[name].model);
  const rows = columns[inputs[0].stored].map((_, row) =>
    inputs.map(({ stored }) => cellText(columns[stored][row])).join(' '),
  );
  write(input, `${rows.join('\n')}\n`);
  const types = { double: 'double', int64: 'long long', uint64: 'unsigned long long', text: 'std::string' };
  const values = inputs.map((_, at) => `x${at}`);
  const call = (what) => `separatrix_${name}::${what}_of_columns(${values})`;
  return `{
    std::ifstream cells("${input}");
    std::ofstream out("${input}.answers");
    ${inputs.map(({ passedAs, list }, at) => `${list ? `std::vector<${types[passedAs]}>` : types[passedAs]} x${at}{};`).join(' ')}
    for (int row = 0; row < ${rows.length}; row++) {
      ${values.map((value) => `read(cells, ${value});`).join(' ')}
      ${objects ? `for (size_t at = 0; at < ${call('score')}.size(); at++) answer(out, ${call('score')}[at], ${call('features')}[at]);` : `answer(out, ${call('score')}, ${call('features')});`}
    }
  }`;
}

function csvColumns(path) {
  const [names, ...rows] = readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  const cellOf = (text) => (Number.isNaN(Number(text)) ? text : Number(text));
  return Object.fromEntries(names.map((name, at) => [name, rows.map((row) => cellOf(row[at]))]));
}

describe.skipIf(!hasConsumers)("exports given a file's own columns equal apply", () => {
  beforeAll(async () => {
    await writeAwkwardTable(awkward);
    const cuts = ['x < 30 || !present(x)', 'event % 5 != 1'];
    await add('scalars', modelOfExpressions(scalarExpressions(COUNT, SEED), cuts), awkward, [
      'cpp',
      'python',
      'onnx',
    ]);
    await add('lists', modelOfExpressions(listExpressions(COUNT, SEED), ['v > 0 || n > 1']), awkward, [
      'cpp',
    ]);
    const ofObjects = ['v', 'masked(v + w)', 'v / Sum$(v)', 'v[0] + n', 'Iteration$ + w', 'v * 2'];
    await add('objects', modelOfExpressions(ofObjects, ['Iteration$ < 3 && w != 2'], 'v'), awkward, ['cpp']);
    await addConstructed();
    await addFourVectors();
    if (hasRealData) await addRealFiles();
    runPython('run_columns.py', folder);
  });

  test.each([
    ['NumPy', 'py'],
    ['onnxruntime', 'onnx'],
  ])('in %s', (_, extension) => {
    for (const name of ['scalars', 'flat', 'higgs'].filter((it) => cases[it])) {
      const file = `${name}.${extension}`;
      expectAgreement(name, rowsIn(`${file}.answers`));
      expectAgreement(name, rowsIn(`${file}.on-vectors`), vectorsOf(file).expected);
    }
  });

  test('in g++', () => {
    const table = Object.fromEntries(COLUMNS.map(({ name, cells }) => [name, cells]));
    const runs = Object.entries(cases).flatMap(([name, { source, expected }]) => {
      const columns = source === awkward ? table : source.endsWith('.csv') && csvColumns(source);
      return [
        { name, input: `${name}.vectors`, ...vectorsOf(`${name}.h`) },
        ...(columns ? [{ name, input: `${name}.cells`, columns, expected }] : []),
      ];
    });
    const includes = [program('cells.h'), ...Object.keys(cases).map((name) => `${name}.h`)];
    write(
      'main.cpp',
      `#include <fstream>\n${includes.map((path) => `#include "${path}"\n`).join('')}
      void answer(std::ostream& out, double score, const std::vector<float>& features) {
        out.precision(17);
        out << score;
        for (float feature : features) out << ' ' << feature;
        out << '\\n';
      }
      int main() {${runs.map(({ name, input, columns }) => cppBlock(name, input, columns)).join('\n')}}`,
    );
    const flags = ['-std=c++11', '-Wall', '-Wextra', '-pedantic', '-Werror'];
    execFileSync('g++', [...flags, 'main.cpp'], { cwd: folder });
    execFileSync('./a.out', { cwd: folder });
    expect(cases.scalars.expected).toHaveLength(ROWS);
    for (const { name, input, expected } of runs) expectAgreement(name, rowsIn(`${input}.answers`), expected);
  });

  test('in RDataFrame', () => {
    const blocks = Object.entries(cases).map(([name, { source, model }]) => {
      const frame = source.endsWith('.csv')
        ? `ROOT::RDF::FromCSV("${source}")`
        : `ROOT::RDataFrame("events", "${source}")`;
      const each = model.recipe.objects
        ? 'for (auto& all : frame.Take<std::vector<double>>("score")) for (double score : all)'
        : 'for (double score : frame.Take<double>("score"))';
      return `{ auto frame = scored_by_separatrix_${name}(${frame}); std::ofstream out("${name}.frame"); out.precision(17); ${each} out << score << '\\n'; }`;
    });
    const includes = Object.keys(cases).map(
      (name) => `#include "${join(folder, `${name}.h.columns.snippet.C`)}"\n`,
    );
    write(
      'frames.C',
      `#include <fstream>\n${includes.join('')}void frames() {\ngSystem->ChangeDirectory("${folder}");\n${blocks.join('\n')}\n}`,
    );
    runMacro(join(folder, 'frames.C'));
    for (const [name, { expected, model }] of Object.entries(cases)) {
      const kept = expected.filter(([score]) => model.recipe.objects || !Number.isNaN(score));
      expectAgreement(name, rowsIn(`${name}.frame`), kept);
    }
  });
});
