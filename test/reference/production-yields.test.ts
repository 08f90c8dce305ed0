// RDataFrame normalises a production by itself, from the same files.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rollup, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { cliJson } from '../support/cli.ts';
import { eventsBench } from '../support/events.ts';
import { writeProduction } from '../support/production.ts';
import { hasRoot, runMacro } from '../support/root-peer.ts';

const { folder, call, load } = eventsBench();
const VARIATIONS = ['pu', 'jes', 'unclust'].flatMap((source) => [`${source}Up`, `${source}Down`]);

// Typed lambdas, as compiling a string for each sample would take a minute.
const MACRO = `
void yields(const char *list) {
  std::ifstream lines(list);
  std::string name, files;
  double scale, low, high;
  while (lines >> name >> files >> scale >> low >> high) {
    if (scale == 0) {
      auto data = ROOT::RDataFrame("Events", files).Filter([](float met) { return met > 50; }, {"MET_pt"});
      printf("= %s nominal %llu %llu\\n", name.c_str(), *data.Count(), *data.Count());
      continue;
    }
    const double generated = *ROOT::RDataFrame("Runs", files).Sum<double>("genEventSumw");
    TChain chain("Events");
    chain.Add(files.c_str());
    const bool isVaried = chain.GetBranch("MET_pt_unclustUp");
    auto print = [&](std::string variation, std::string tree, std::string pu, std::string met) {
      auto events = ROOT::RDataFrame(isVaried ? tree : "Events", files)
        .Filter([=](float met, float ht) { return met > 50 && ht >= low && ht < high; }, {isVaried ? met : "MET_pt", "LHE_HT"})
        .Define("w", [=](float gen, float pu) { return double(gen) * pu * scale / generated; }, {"genWeight", isVaried ? pu : "puWeight"});
      auto count = events.Count();
      const double weight = *events.Sum<double>("w");
      printf("= %s %s %llu %.17g\\n", name.c_str(), variation.c_str(), *count, weight);
    };
    print("nominal", "Events", "puWeight", "MET_pt");
    for (std::string way : {"Up", "Down"}) {
      print("pu" + way, "Events", "puWeight" + way, "MET_pt");
      print("jes" + way, "Events_jes" + way, "puWeight", "MET_pt");
      print("unclust" + way, "Events", "puWeight", "MET_pt_unclust" + way);
    }
  }
}`;

function rdataframeYields(samples) {
  const ranges = { '': '0 1e30', 'LHE_HT < 200': '0 200', 'LHE_HT >= 200': '200 1e30' };
  const lines = samples.map(({ name, files, crossSection, luminosity, cut }) =>
    [name, join(folder, files), crossSection * luminosity, ranges[cut]].join(' '),
  );
  writeFileSync(join(folder, 'list.txt'), lines.join('\n'));
  writeFileSync(join(folder, 'yields.C'), MACRO);
  const printed = runMacro(join(folder, 'yields.C'), join(folder, 'list.txt'));
  return [...printed.matchAll(/^= (\S+) (\S+) (\S+) (\S+)$/gm)].map(([, name, variation, rows, weight]) => ({
    ...samples.find((sample) => sample.name === name),
    variation,
    rows: Number(rows),
    weight: Number(weight),
  }));
}

test.skipIf(!hasRoot)("30 samples' yields are RDataFrame's, by sample, group and variation", async () => {
  const { table, samples } = await writeProduction(folder, { events: 100 });
  const theirs = rdataframeYields(samples);
  const nominal = theirs.filter(({ variation }) => variation === 'nominal');
  const total = (parts) =>
    expect.closeTo(
      sum(parts, ({ weight }) => weight),
      7,
    );
  expect(nominal).toHaveLength(30);

  const flags = ['--samples', table, '--cut', 'MET_pt > 50'];
  const ours = cliJson('inspect', ...flags);
  expect(ours.samples).toMatchObject(
    nominal.map((own) => ({ name: own.name, rows: own.rows, weight: total([own]) })),
  );
  expect(new Map(ours.groups.map(({ name, weight }) => [name, weight]))).toEqual(
    new Map(rollup(nominal, total, ({ group }) => group)),
  );

  await load(...flags);
  for (const name of VARIATIONS) {
    const of = (role) => total(theirs.filter((own) => own.variation === name && own.role === role));
    const { varied } = await call('variationEffect', { name });
    expect(varied, name).toEqual({ signal: of('signal'), background: of('background') });
  }
});
