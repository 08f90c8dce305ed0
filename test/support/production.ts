// A production as an analyst has it: skimmed NanoAOD-like files of 15 processes in two years, and their sample table.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomNormal } from 'd3-random';
import { writeRootFile } from '../../src-main/io/root/write/index.ts';
import { randomStream } from '../../src-main/numerics/random.ts';

const LUMINOSITIES = { 2017: 41_480, 2018: 59_830 };

/** Name, role, group, cross section in pb, hardness of its events, and what else its row of the table says. */
const PROCESSES = [
  ['ttH', 'signal', 'ttH', 0.002, 1],
  ['ttbar', 'background', 'top', 0.8, 0.3, { negative: 0.05 }],
  ['WW', 'background', 'diboson', 0.3, -0.2],
  ['data', 'data', 'data', null, 0],
  ['tHq', 'signal', 'tHq', 0.0007, 0.7],
  ['tW', 'background', 'top', 0.2, 0.1],
  ['WZ', 'background', 'diboson', 0.1, -0.1, { negative: 0.15 }],
  ['ZZ', 'background', 'diboson', 0.04, -0.3],
  ['DY', 'background', 'Z+jets', 1.5, -0.5, { cut: 'LHE_HT < 200', negative: 0.15 }],
  ['DY_HT200', 'background', 'Z+jets', 0.2, 0.2, { cut: 'LHE_HT >= 200' }],
  ['WJets', 'background', 'W+jets', 2, -0.6],
  ['ttW', 'background', 'ttV', 0.02, 0.6, { negative: 0.2 }],
  ['ttZ', 'background', 'ttV', 0.03, 0.7, { negative: 0.2 }],
  ['tZq', 'background', 'top', 0.01, 0.4],
  ['QCD', 'background', 'QCD', 3, -0.9, { nominalOnly: true }],
];

export const PRODUCTION_WEIGHT = 'genWeight * puWeight';
export const PRODUCTION_FEATURES = ['lep_pt', 'lep_eta', 'MET_pt', 'HT', 'mjj', 'nJet'];
/** As `--variation` takes them. QCD and the data have none of them. */
export const PRODUCTION_VARIATIONS = ['Up', 'Down'].flatMap((way) => [
  `pu${way}=weight:genWeight * puWeight${way}`,
  `jes${way}=tree:Events_jes${way}`,
  `unclust${way}=suffix:_unclust${way}`,
]);

const TYPES = {
  run: 'int32',
  event: 'int64',
  nJet: 'int32',
  genEventCount: 'int64',
  genEventSumw: 'float64',
};
const ARRAYS = { int32: Int32Array, int64: BigInt64Array, float32: Float32Array, float64: Float64Array };

/** A tree for `writeRootFile`, from rows whose cells are numbers or lists of them. */
export function treeOf(name, rows) {
  const columns = Object.entries(rows[0]).map(([column, value]) => ({
    name: column,
    type: TYPES[column] ?? 'float32',
    list: Array.isArray(value),
  }));
  const filled = columns.map(({ name: column, type, list }) => {
    const values = ARRAYS[type].from(
      rows.flatMap((row) => row[column]),
      type === 'int64' ? BigInt : Number,
    );
    let end = 0;
    return list
      ? { values, offsets: Uint32Array.from([0, ...rows.map((row) => (end += row[column].length))]) }
      : { values };
  });
  return { name, columns, batches: [{ rows: rows.length, columns: filled }] };
}

function generate([, role, , , hardness, { negative = 0, nominalOnly = false } = {}], year, event, random) {
  const normal = randomNormal.source(random)();
  const spread = (centre, pull, width) => Math.fround(centre * Math.exp(pull * hardness + width * normal()));
  const jets = Array.from({ length: 2 + Math.floor(random() * (3 + hardness)) }, () => spread(60, 0.3, 0.5));
  const row = {
    run: year,
    event,
    lep_pt: spread(45, 0.2, 0.4),
    lep_eta: Math.fround(normal() * (1.2 - 0.2 * hardness)),
    MET_pt: spread(60, 0.3, 0.5),
    mjj: spread(110, 0.1, 0.5 - 0.25 * hardness),
    Jet_pt: jets.sort((a, b) => b - a),
  };
  if (role === 'data') return row;
  const puWeight = Math.fround(Math.exp(0.15 * normal()));
  const genWeight = Math.fround((random() < negative ? -1 : 1) * 40 * (2 + hardness));
  const shifts = {
    puWeightUp: Math.fround(puWeight * (1.02 + 0.03 * normal())),
    puWeightDown: Math.fround(puWeight * (0.98 + 0.03 * normal())),
    MET_pt_unclustUp: Math.fround(row.MET_pt * (1.04 + 0.01 * normal())),
    MET_pt_unclustDown: Math.fround(row.MET_pt * (0.96 + 0.01 * normal())),
  };
  return { ...row, LHE_HT: spread(180, 0.3, 0.5), genWeight, puWeight, ...(!nominalOnly && shifts) };
}

/** The events that pass the skim with their jets scaled, so that each tree has some that the others lack. */
function skim(events, scale) {
  return events
    .map((row) => {
      const jets = row.Jet_pt.map((pt) => Math.fround(pt * scale));
      const HT = Math.fround(jets.reduce((sum, pt) => sum + pt));
      return { ...row, mjj: Math.fround(row.mjj * scale), HT, nJet: jets.length, Jet_pt: jets };
    })
    .filter(({ HT }) => HT > 130);
}

/**
 * Writes YEAR/PROCESS/nano_N.root and samples.csv. `processes: 4` gives the least that is whole: one signal, two
 * backgrounds and data, in 8 samples. `events` are generated for each file, before the skim. Each sample that is returned
 * has its row of the table, its `paths`, its `sumOfWeights`, and in `trees` the rows of each tree of all its files.
 */
export async function writeProduction(folder, { processes = 15, files = 2, events = 400, seed = 1 } = {}) {
  const samples = [];
  let event = 0;
  for (const process of PROCESSES.slice(0, processes)) {
    const [name, role, group, crossSection, , { cut = '', nominalOnly = false } = {}] = process;
    for (const year of [2017, 2018]) {
      const own = join(folder, String(year), name);
      mkdirSync(own, { recursive: true });
      const random = randomStream(seed, name, year);
      const luminosity = role === 'data' ? null : LUMINOSITIES[year];
      const sample = {
        name: `${name}_${year}`,
        files: `${year}/${name}/nano_*.root`,
        role,
        group,
        crossSection,
        luminosity,
        cut,
        year,
      };
      const scales =
        role === 'data' || nominalOnly
          ? { Events: 1 }
          : { Events: 1, Events_jesUp: 1.03, Events_jesDown: 0.97 };
      const [paths, trees] = [[], {}];
      let sumOfWeights = 0;
      for (let file = 1; file <= files; file++) {
        const generated = Array.from({ length: events }, () => generate(process, year, ++event, random));
        const skims = Object.entries(scales).map(([tree, scale]) => [tree, skim(generated, scale)]);
        // A merged file has an entry for each job.
        const runs = [generated.slice(0, events >> 1), generated.slice(events >> 1)].map((job) => ({
          run: year,
          ...(role !== 'data' && {
            genEventCount: job.length,
            genEventSumw: job.reduce((sum, row) => sum + row.genWeight, 0),
          }),
        }));
        for (const { genEventSumw = 0 } of runs) sumOfWeights += genEventSumw;
        for (const [tree, rows] of skims) trees[tree] = (trees[tree] ?? []).concat(rows);
        paths.push(join(own, `nano_${file}.root`));
        await writeRootFile(
          paths.at(-1),
          [...skims, ['Runs', runs]].map(([tree, rows]) => treeOf(tree, rows)),
        );
      }
      samples.push({ ...sample, paths, sumOfWeights, trees });
    }
  }

  const table = join(folder, 'samples.csv');
  const lines = samples.map(({ name, files: pattern, role, group, crossSection, luminosity, cut, year }) => {
    const weighting = role === 'data' ? ['', ''] : ['Runs:genEventSumw', PRODUCTION_WEIGHT];
    return [name, pattern, role, group, crossSection, luminosity, ...weighting, cut, year].join();
  });
  writeFileSync(
    table,
    ['name,files,role,group,cross_section,luminosity,sum_of_weights,weight,cut,year', ...lines, ''].join(
      '\n',
    ),
  );
  return { table, samples };
}

/** The same samples as the parts of an analysis, for `engine.api.edit`, with nothing guessed. */
export function productionAnalysis({ samples }) {
  let number = 0;
  return {
    samples: samples.map(({ name, role, group, crossSection, luminosity, cut, year, paths }) => ({
      name,
      role,
      group,
      sources: paths.map((path) => ({ path, tree: 'Events', number: number++ })),
      constants: [{ name: 'year', value: year }],
      ...(cut && { cut }),
      ...(role !== 'data' && {
        scale: { kind: 'crossSection', crossSection, luminosity, sumOfWeights: 'Runs:genEventSumw' },
      }),
    })),
    nextSourceNumber: number,
    weight: PRODUCTION_WEIGHT,
    eventId: ['event'],
    features: PRODUCTION_FEATURES,
  };
}
