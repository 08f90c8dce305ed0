// The files that the manual's commands name.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomNormal } from 'd3-random';
import { writeRootFile } from '../../src-main/io/root/write/index.ts';
import { randomStream } from '../../src-main/numerics/random.ts';
import { cliJson } from '../support/cli.ts';
import { hasRealData, realFile } from '../support/real-data.ts';
import { writeEnergies, writeFlavours } from '../support/target-toys.ts';

const ROWS = 600;
const JETS = 4;

/** An ntuple with four jets an event. Without `isSignal` it has both classes, and a column that tells them. */
function writeNtuple(path, number, isSignal?) {
  const normal = randomNormal.source(randomStream(number, 'ntuple'))();
  const signal = Int32Array.from({ length: ROWS }, (_, row) => isSignal ?? row % 2);
  const floats = (value) => Float32Array.from(signal, value);
  const flat = {
    event: signal.map((_, row) => number * ROWS + row),
    nJet: signal.map(() => JETS),
    genWeight: floats(() => 1 + normal() / 10),
    MET_pt: floats((label) => 80 + 10 * (normal() + label)),
    MET_significance: floats((label) => 10 + normal() - label),
    MET_phi: floats(() => normal()),
    ...(isSignal === undefined && { signal }),
  };
  const jets = {
    values: Float32Array.from({ length: ROWS * JETS }, () => 60 + 10 * normal()),
    offsets: Uint32Array.from({ length: ROWS + 1 }, (_, row) => row * JETS),
  };
  const columns = Object.entries(flat).map(([name, values]) => ({
    name,
    type: values instanceof Int32Array ? 'int32' : 'float32',
    list: false,
  }));
  return writeRootFile(path, [
    {
      name: 'Events',
      columns: [...columns, { name: 'Jet_pt', type: 'float32', list: true }],
      batches: [{ rows: ROWS, columns: [...Object.values(flat).map((values) => ({ values })), jets] }],
    },
  ]);
}

export async function writeStock(folder) {
  const at = (name) => join(folder, name);
  for (const name of ['ttbar', '2018/ttH', '2018/DY']) mkdirSync(at(name), { recursive: true });
  const classes = {
    'events.root': undefined,
    'signal.root': 1,
    'signal-v2.root': 1,
    'ttH.root': 1,
    'background.root': 0,
    'ttbar/1.root': 0,
    'ttbar/2.root': 0,
    'data.root': 0,
    'm100.root': 1,
    'm200.root': 1,
    'm300.root': 1,
    'ccbar.root': 0,
    'ssbar.root': 0,
    '2018/ttH/1.root': 1,
    '2018/DY/1.root': 0,
  };
  for (const [number, [name, isSignal]] of Object.entries(classes).entries())
    await writeNtuple(at(name), number, isSignal);
  writeFileSync(
    at('samples.csv'),
    'name,files,role,group,cross_section\nttH,ttH.root,signal,,0.5\nttbar,ttbar,background,top,830\n',
  );
  const showers = writeEnergies(folder, {
    rows: ROWS,
    change: ({ measured, eta, energy }) => ({ energy: measured, eta, true_energy: energy }),
  });
  for (const table of [showers, writeFlavours(folder, { rows: ROWS })])
    cliJson('convert', table, '--no-guesses', '--out', table.replace(/csv$/, 'root'));
  cliJson('train', at('events.root'), '--out', at('model.json'), '--save', at('higgs.separatrix'));

  let old = at('model.json');
  if (hasRealData) {
    const example = at('tmva_class_example.root');
    copyFileSync(realFile('tmva/tmva_class_example.root'), example);
    cliJson('train', example, '--set', 'trees=20', '--out', (old = at('earlier.json')));
  }
  cliJson('export', old, '--format', 'tmva', '--out', at('TMVAClassification_BDT.weights.xml'));
}
