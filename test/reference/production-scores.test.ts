// ROOT and uproot read the friends and the copies that `apply` writes.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { rootReader } from '../../src-main/io/root/index.ts';
import { copyWithBranches } from '../../src-main/io/root/write/copy.ts';
import { cliJson } from '../support/cli.ts';
import { hasPeers, python } from '../support/peers.ts';
import { writeProduction } from '../support/production.ts';
import { hasRealData, realFile } from '../support/real-data.ts';
import { hasRoot, runMacro } from '../support/root-peer.ts';
import { scratchFolder } from '../support/scratch.ts';

const folder = scratchFolder();
const at = (...names) => join(folder, ...names);
const model = at('model.json');

/** Gives what the macro prints, which includes every warning. */
function inRoot(name, body, ...args) {
  const warnings =
    'SetErrorHandler([](int level, Bool_t, const char *where, const char *what) { if (level >= kWarning) printf("%s: %s\\n", where, what); });';
  writeFileSync(
    at(`${name}.C`),
    `void ${name}(const char *first, const char *second) { ${warnings} ${body} }`,
  );
  const lines = runMacro(at(`${name}.C`), ...args).split('\n');
  return lines.filter((line) => line.trim() !== '' && !line.startsWith('Processing'));
}

let samples;
beforeAll(async () => {
  ({ samples } = await writeProduction(at('production'), { events: 60 }));
  // The log-odds are then a straight line in MET_pt, which ROOT can check in every entry.
  const files = ['--signal', at('production/2017/ttH'), '--background', at('production/2017/WW')];
  cliJson('train', ...files, '--features', 'MET_pt', '--model', 'fisher', '--out', model);
});

function line() {
  writeFileSync(at('two.csv'), 'MET_pt,other\n50,1\n100,1\n');
  cliJson('apply', model, at('two.csv'), '--raw', '--out', at('two-scores.csv'));
  const [low, high] = readFileSync(at('two-scores.csv'), 'utf8').trim().split('\n').slice(1).map(Number);
  return (column) => `(${2 * low - high} + ${(high - low) / 50} * ${column})`;
}

test.skipIf(!hasRoot)('each friend of a production joins its input in ROOT, and each copy holds both', () => {
  const apply = (...words) => cliJson('apply', model, at('production/*/*/*.root'), '--raw', ...words).outputs;
  const [friends, copies] = [apply('--out-dir', at('friends')), apply('--out-dir', at('copies'), '--copy')];
  const trees = friends.flatMap(({ input, output, trees: own }, index) =>
    own.map(({ tree }) => [input, output, copies[index].output, tree].join(' ')),
  );
  writeFileSync(at('trees.txt'), trees.join('\n'));
  const margin = line();
  const printed = inRoot(
    'join',
    `std::ifstream list(first);
    std::string input, friendPath, copyPath, name;
    long joined = 0, copied = 0, varied = 0;
    while (list >> input >> friendPath >> copyPath >> name) {
      TFile file(input.c_str()), copy(copyPath.c_str());
      auto tree = file.Get<TTree>(name.c_str());
      tree->AddFriend(("scores=" + name).c_str(), friendPath.c_str());
      joined += tree->GetEntries("abs(scores.score - ${margin('MET_pt')}) < 1e-4");
      copied += copy.Get<TTree>(name.c_str())->GetEntries("abs(score - ${margin('MET_pt')}) < 1e-4");
      if (tree->GetBranch("MET_pt_unclustUp"))
        varied += tree->GetEntries("abs(score_unclustUp - ${margin('MET_pt_unclustUp')}) < 1e-4");
    }
    printf("%ld %ld %ld\\n", joined, copied, varied);`,
    at('trees.txt'),
    '',
  );
  const rows = samples.flatMap((sample) => Object.values(sample.trees).flat());
  const varied = rows.filter((row) => 'MET_pt_unclustUp' in row);
  expect(printed).toEqual([`${rows.length} ${rows.length} ${varied.length}`]);
});

test.skipIf(!hasRoot || !hasPeers)(
  "a copy of ROOT's own file keeps its objects, aliases, index and folders",
  () => {
    const original = at('rich.root');
    inRoot(
      'make',
      `TFile file(first, "RECREATE");
    TH1D counts("counts", "", 2, 0, 2);
    counts.Fill(1, 7);
    TNtuple flat("flat", "", "MET_pt:x");
    file.mkdir("a")->mkdir("b")->cd();
    TTree tree("B+ tree", "Candidates");
    float met; int event; short small; TLorentzVector p4;
    std::vector<std::vector<double>> nested;
    tree.Branch("MET_pt", &met); tree.Branch("event", &event); tree.Branch("small", &small);
    tree.Branch("p4", &p4); tree.Branch("nested", &nested);
    for (event = 0; event < 20000; event++) {
      met = event % 200; small = -event; p4.SetXYZM(event, 0, 0, 1); nested = {{1}, {2, met}};
      tree.Fill(); flat.Fill(met, 1);
      if (event == 100) tree.AutoSave();
    }
    tree.SetAlias("twice", "2 * MET_pt"); tree.SetAlias("four", "2 * twice");
    tree.BuildIndex("event");
    auto kept = new TH1D("kept", "", 2, 0, 2);
    kept->SetDirectory(nullptr); kept->Fill(0., 3);
    for (TObject *item : std::vector<TObject *>{new TObjString("a"), kept, kept->Clone("again"), new TObjString("b"), new TNamed("c", "d")})
      tree.GetUserInfo()->Add(item);
    file.Write();`,
      original,
      '',
    );
    const apply = (out, ...words) =>
      cliJson('apply', model, original, '--raw', '--out-dir', at(out), ...words).files[0];
    const [copy, friend] = [apply('rich-copy', '--copy'), apply('rich-friend')];
    const agrees = `"abs(score - ${line()('MET_pt')}) < 1e-4`;
    const printed = inRoot(
      'check',
      `{ TFile update(first, "UPDATE"); TNamed("later", "added").Write(); }
    TFile file(first), scores(second);
    auto tree = file.Get<TTree>("a/b/B+ tree");
    auto info = tree->GetUserInfo();
    printf("%lld %lld %s\\n", tree->GetEntries(${agrees} && four == 4 * MET_pt && small == -event && p4.Px() == event && nested[1][1] == MET_pt"), tree->GetEntryNumberWithIndex(777), tree->GetTitle());
    printf("%g %s %s %g %s\\n", ((TH1D *)info->At(2))->GetBinContent(1), info->At(3)->GetName(), info->At(4)->GetTitle(), file.Get<TH1D>("counts")->GetBinContent(2), file.Get("later")->GetTitle());
    printf("%lld %lld\\n", file.Get<TNtuple>("flat")->GetEntries(${agrees}"), scores.Get<TTree>("a/b/B+ tree")->GetEntries("score == score"));`,
      copy,
      friend,
    );
    expect(printed).toEqual(['20000 777 Candidates', '3 b d 7 added', '20000 20000']);
    const script = `
import uproot
original, copy, friend = (uproot.open(path) for path in given)
name = 'a/b/B+ tree'
answer = [sorted(set(original.keys()) ^ set(copy.keys())), copy[name].keys() == original[name].keys() + ['score'],
          copy[name]['score'].array().tolist() == friend[name]['score'].array().tolist(), copy[name].aliases['four']]`;
    expect(python(script, [original, copy, friend])).toEqual([['later;1'], true, true, '2 * twice']);
  },
);

test.skipIf(!hasRoot || !hasPeers || !hasRealData)(
  'files of other versions and writers take a new branch',
  async () => {
    const paths = ['root-formats', 'belle2', 'cms-jagged', 'tmva', 'flavour'].flatMap((set) =>
      readdirSync(realFile(set))
        .filter((name) => /(?<!rntuple.*)\.root$/.test(name))
        .map((name) => realFile(`${set}/${name}`)),
    );
    const cases = [];
    for (const [index, path] of paths.entries()) {
      const tables = await rootReader.describe(path).catch(() => []);
      const added = tables.map(({ tree, entries }) => ({
        name: tree,
        columns: [{ name: 'added', type: 'float64', list: false }],
        batches: [
          { rows: entries, columns: [{ values: Float64Array.from({ length: entries }, (_, row) => row) }] },
        ],
      }));
      if (added.length > 0) await copyWithBranches(path, at(`${index}.root`), added);
      cases.push(...tables.map(({ tree, entries }) => [path, at(`${index}.root`), tree, entries]));
    }
    expect(cases.length).toBeGreaterThan(25);
    writeFileSync(at('cases.txt'), cases.flatMap((words) => words.slice(0, 3)).join('\n'));
    const printed = inRoot(
      'others',
      `std::ifstream list(first);
    std::string original, path, name;
    while (getline(list, original) && getline(list, path) && getline(list, name)) {
      TFile before(original.c_str()), after(path.c_str());
      auto old = before.Get<TTree>(name.c_str()), tree = after.Get<TTree>(name.c_str());
      printf("%lld %d\\n", tree->GetEntries("added == Entry$"), tree->GetListOfLeaves()->GetEntries() - old->GetListOfLeaves()->GetEntries());
    }`,
      at('cases.txt'),
      '',
    );
    // The originals lack their classes' dictionaries too.
    expect(printed.filter((text) => !text.includes('no dictionary'))).toEqual(
      cases.map(([, , , entries]) => `${entries} 1`),
    );
    const script = `
import uproot
answer = [uproot.open(path)[name]['added'].array(library='np').tolist() == list(range(entries)) for _, path, name, entries in given]`;
    expect(python(script, cases)).toEqual(cases.map(() => true));
  },
);
