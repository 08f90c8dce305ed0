import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { writeRootFile } from '../../src-main/io/root/write/index.ts';
import { hasPeers, python } from '../support/peers.ts';
import { hasRoot, runMacro } from '../support/root-peer.ts';
import { scratchFolder } from '../support/scratch.ts';

const folder = scratchFolder();
const path = join(folder, 'written.root');
const rows = 400_000; // Enough for several baskets.

beforeAll(async () => {
  const entries = Array.from({ length: rows }, (_, i) => i);
  const offsets = new Uint32Array(rows + 1);
  for (const i of entries) offsets[i + 1] = offsets[i] + (i % 3);
  const made = [
    ['score', 'float32', Float32Array.from(entries, (i) => i + 0.5)],
    ['weight', 'float64', Float64Array.from(entries, (i) => -i)],
    ['passed', 'bool', Uint8Array.from(entries, (i) => i % 2)],
    ['entry', 'int32', Int32Array.from(entries)],
    ['id', 'int64', BigInt64Array.from(entries, (i) => -(2n ** 60n) - BigInt(i))],
    ['hash', 'uint64', BigUint64Array.from(entries, (i) => 2n ** 63n + BigInt(i))],
    ['sample', 'text', entries.map((i) => 'x'.repeat(i === 5 ? 300 : i % 3))],
    ['pt', 'float32', Float32Array.from(entries.flatMap((i) => Array(i % 3).fill(i))), offsets],
  ];
  const columns = made.map(([name, type, , offsets]) => ({ name, type, list: offsets !== undefined }));
  const batches = [{ rows, columns: made.map(([, , values, offsets]) => ({ values, offsets })) }];
  const sums = { rows: [2, 3], weight: [1.5, -4], weightSquared: [4, 9] };
  await writeRootFile(
    path,
    [
      { name: 'scores', columns, batches },
      { name: 'empty', columns, batches: [] },
    ],
    [{ name: 'Z+jets', title: 'Z+jets', axisTitle: 'Score', low: 0, high: 1, ...sums }],
  );
});

test.skipIf(!hasPeers)('uproot reads what we write', () => {
  const answer = python(
    `
import uproot, awkward as ak, numpy as np
file = uproot.open(given)
tree, histogram = file['scores'].arrays(), file['Z_jets']
i = np.arange(len(tree))
expected = dict(score=i + 0.5, weight=-i, passed=i % 2 == 1, entry=i, id=-2**60 - i, hash=i.astype('u8') + 2**63, npt=i % 3,
                sample=ak.Array(['x' * (300 if k == 5 else k % 3) for k in range(len(i))]), pt=ak.unflatten(np.repeat(i, i % 3), i % 3))
answer = dict(rows=len(tree), wrong=[name for name in tree.fields if not ak.all(tree[name] == expected[name])],
              fields=len(tree.fields), several=file['scores/pt'].num_baskets > 1, empty=len(file['empty'].arrays()),
              bins=[part.tolist() for part in (histogram.values(), histogram.variances(), histogram.axis().edges())])`,
    path,
  );
  expect(answer).toEqual({
    rows,
    wrong: [],
    fields: 9,
    several: true,
    empty: 0,
    bins: [
      [1.5, -4],
      [4, 9],
      [0, 0.5, 1],
    ],
  });
});

test.skipIf(!hasRoot)('ROOT reads it as a friend, copies it and adds to it, without a warning', () => {
  const macro = join(folder, 'check.C');
  writeFileSync(
    macro,
    `void check(const char *path) {
      SetErrorHandler([](int, bool, const char *where, const char *what) { printf("= %s: %s\\n", where, what); });
      TNtuple events("events", "", "i");
      for (int i = 0; i < ${rows}; i++) events.Fill(i);
      events.AddFriend("scores", path);
      printf("= %lld\\n", events.GetEntries("score == i + 0.5 && weight == -i && passed == i % 2 && entry == i && Sum$(pt) == i * (i % 3)"));
      ROOT::RDataFrame frame("scores", path);
      printf("= %llu\\n", *frame.Filter("id == -(1LL << 60) - entry && hash == (1ULL << 63) + entry && pt.size() == entry % 3").Count());
      { TFile file(path, "UPDATE"); TNamed("note", "added").Write(); }
      TFile file(path);
      auto *scores = file.Get<TTree>("scores");
      TMemFile other("other", "RECREATE");
      auto *copy = scores->CloneTree(-1, "fast");
      char sample[400];
      copy->SetBranchAddress("sample", sample);
      for (int i : {5, 6, ${rows - 2}}) { copy->GetEntry(i); printf("= %zu\\n", strlen(sample)); }
      auto *histogram = file.Get<TH1D>("Z_jets");
      printf("= %g %g %g %s\\n", histogram->Integral(), histogram->GetBinError(2), histogram->GetEntries(), histogram->GetXaxis()->GetTitle());
      printf("= %lld %s\\n", file.Get<TTree>("empty")->GetEntries(), file.Get("note")->GetTitle());
    }`,
  );
  const lines = [...runMacro(macro, path).matchAll(/^= (.*)$/gm)].map(([, line]) => line);
  expect(lines).toEqual([`${rows}`, `${rows}`, '300', '0', '2', '-2.5 3 5 Score', '0 added']);
});
