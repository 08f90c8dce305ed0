// Cuts, formulas and exports on a tree with sentinels, against ROOT's own reading of it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportOf } from '../../src-main/formats/exports/index.ts';
import { plainExpressions } from '../../src-main/formats/exports/inputs.ts';
import { readModel } from '../../src-main/formats/model-file.ts';
import { writeRootFile } from '../../src-main/io/root/write/index.ts';
import { randomStream } from '../../src-main/numerics/random.ts';
import { eventsBench } from '../support/events.ts';
import { runMacro } from '../support/root-peer.ts';
import { hasConsumers, largestGap } from './support.ts';

const { engine, call, analysis, edit, frame, load, folder } = eventsBench();
const random = randomStream(1, 'sentinels in ROOT');
const ROWS = 2000;
const each = (valueOf) => Array.from({ length: ROWS }, (_, index) => valueOf(index));
const tags = each((index) => Array.from({ length: index % 5 }, () => (random() < 0.3 ? -999.9 : random())));
const offsets = new Uint32Array(ROWS + 1);
tags.forEach(({ length }, at) => (offsets[at + 1] = offsets[at] + length));
const path = join(folder, 'events.root');
const columns = ['j1', 'j2', 'label', 'tag'].map((name) => ({ name, type: 'float32', list: name === 'tag' }));
const values = [
  { values: Float32Array.from(each((index) => 20 + 80 * random() + 10 * (index % 2))) },
  {
    values: Float32Array.from(
      each((index) => (random() < 0.5 ? -999 : 20 + 40 * random() + 15 * (index % 2))),
    ),
  },
  { values: Float32Array.from(each((index) => index % 2)) },
  { values: Float32Array.from(tags.flat()), offsets },
];
await writeRootFile(path, [{ name: 'events', columns, batches: [{ rows: ROWS, columns: values }] }]);

function inRoot(name, includes, body) {
  const macro = `${includes.map((file) => `#include "${join(folder, file)}"\n`).join('')}void ${name}() {
    gSystem->ChangeDirectory("${folder}");
    auto tree = TFile::Open("${path}")->Get<TTree>("events");
    auto draw = [&](const char* what, TCut cut) {
      const auto count = tree->Draw(what, cut, "goff");
      printf("=");
      for (Long64_t i = 0; i < count; i++) printf(" %.9g", tree->GetV1()[i]);
      printf("\\n");
    };
    ${body.join('\n')}
  }`;
  writeFileSync(join(folder, `${name}.C`), macro);
  const lines = runMacro(join(folder, `${name}.C`)).split('\n');
  return lines.filter((line) => line.startsWith('=')).map((line) => line.split(' ').slice(1).map(Number));
}

async function exported(learner, settings, format, file) {
  await edit({ settings: { [learner]: settings } });
  const { id } = await engine.runs.complete('train', { learner });
  const [model, out] = ['model.json', 'scores.csv'].map((name) => join(folder, `${learner}.${name}`));
  await call('saveModel', { id, path: model });
  await call('applyModel', { model: { path: model }, paths: [path], out });
  const saved = await readModel(model);
  for (const { ending, content } of (await exportOf(saved, format, file)).files)
    writeFileSync(join(folder, file + ending), content);
  const lines = readFileSync(out, 'utf8').trimEnd().split('\n').slice(1);
  return { cut: saved.cut, scores: lines.map((line) => parseFloat(line)) };
}

describe.skipIf(!hasConsumers)('with sentinels in the tree', () => {
  test('cuts and formulas agree with TTree::Draw, masked ones as an export spells them', async () => {
    const plain =
      'j1+max(j2,0)>80; (j1>30)+(j2>30); j2<30; !(j2>30); j1+j2*(j2>0); Sum$(tag<0.5); Alt$(j2, 0)<0';
    const masked = `present(j1, j2); !present(tag[1]); masked(j1+j2*(j2>0)); masked(!(j2>30)); masked(j1>70 || j2<30)
      masked(!(j1>70 && j2<30)); masked(j2 == -999 ? 0 : j2); masked(j1>60 ? j1 : -j2); masked(Alt$(j2, 0))
      masked(isnan(j2)); Sum$(masked(tag)); Min$(masked(tag)); masked(MaxIf$(tag, tag<0.5)); masked(Length$(tag))
      masked(Alt$(tag[1], 0)); Sum$(present(tag)); masked(TMath::Max(j1, j2))^2; !(f9 > 90); Alt$(f9, 0)`;
    const texts = `${plain};${masked}`.split(/\s*[;\n]\s*/);
    await load(
      path,
      ...texts.flatMap((text, at) => ['--define', `f${at}=${text}`]),
      '--define',
      'entry=Entry$',
    );
    expect(analysis().sentinels.map(({ value }) => value)).toEqual([-999, -999.9]);
    const { formulas, cuts } = plainExpressions({ recipe: { ...analysis(), cuts: texts } });
    expect(cuts.slice(0, 7)).toEqual(texts.slice(0, 7));
    const answers = inRoot(
      'expressions',
      [],
      [
        ...formulas.map(({ name, expression }) => `tree->SetAlias("${name}", "${expression}");`),
        ...cuts.map((cut, at) => `draw("f${at}", ""); draw("Entry$", "${cut}");`),
      ],
    );
    const ours = (
      await frame(
        'all',
        texts.map((_, at) => `f${at}`),
      )
    ).columns;
    for (const [at, expression] of texts.entries()) {
      const gaps = [...ours[at].values()].map((value, row) => {
        const theirs = answers[2 * at][row];
        return Number.isNaN(value) && Number.isNaN(theirs)
          ? 0
          : Math.abs(value - theirs) / (1 + Math.abs(value));
      });
      expect.soft(Math.max(...gaps), expression).toBeLessThan(1e-6);
      await edit({ cuts: [{ expression, enabled: true }] });
      const kept = [...(await frame('all', ['entry'])).columns[0].values()];
      expect.soft(kept.join() === answers[2 * at + 1].join(), `the cut ${expression}`).toBe(true);
    }
  });

  test("the C++ header and the cut string agree with apply, given ROOT's formulas", async () => {
    const formulas = ['ht=j1+j2*(j2>0)', 'soft=min(j1,j2)', 'gap=masked(j1-j2)'];
    await load(
      path,
      ...formulas.flatMap((it) => ['--define', it]),
      '--cut',
      'j2<65 && (present(j2) || j1>25)',
      '--features',
      'j2',
      'ht',
      'soft',
      'gap',
    );
    const forest = await exported('bdt', { trees: 20, patience: 0 }, 'cpp', 'bdt.h');
    const single = await exported('tree', {}, 'cuts', 'single.txt');
    const [passing, scores] = inRoot(
      'exports',
      ['bdt.h', 'single.txt.snippet.C'],
      [
        'draw("Entry$", separatrix_single_cut(tree));',
        'tree->Draw("j2:ht:soft:gap", "", "goff"); printf("=");',
        `for (int i = 0; i < ${ROWS}; i++) printf(" %.9g", separatrix_bdt::score(tree->GetV1()[i], tree->GetV2()[i], tree->GetV3()[i], tree->GetV4()[i]));`,
      ],
    );
    const scored = (_, row) => !Number.isNaN(forest.scores[row]);
    expect(largestGap(scores.filter(scored), forest.scores.filter(scored))).toBeLessThan(1e-5);
    expect(passing.length).toBeGreaterThan(ROWS / 10);
    expect(passing).toEqual(single.scores.flatMap((score, row) => (score >= single.cut ? [row] : [])));
  });
});
