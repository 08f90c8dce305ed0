import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { drawFixture, evaluator, storeIn } from '../support/draw.ts';
import { hasRoot, runMacro } from '../support/root-peer.ts';
import { rootFixture } from '../support/root-samples.ts';
import { scratchFolder } from '../support/scratch.ts';

const folder = scratchFolder();
const store = storeIn(folder);
afterAll(() => store.close());

const each = (text) => text.split(/[;\n]\s*/);
const calls = (owners, methods) =>
  owners.split(' ').flatMap((owner) => methods.split(' ').map((method) => `${owner}.${method}()`));

// With two fixed indices ROOT reads past the end of a short inner list, so test/unit/data/friends.test.ts has those.
const trees = [
  [
    'shapes',
    'vectors',
    [
      ...calls('p4 ptm pte xyze xyzm', 'Pt Eta Phi M M2 E Px Py Pz P Theta Et Mt'),
      ...calls('p4', 'Perp Mag Energy X T PseudoRapidity'),
      ...calls('dotted whole', 'pt eta phi mass energy'),
      ...calls('wholeNarrow narrow', 'Pt M'),
      ...calls('v3', 'Pt Eta Phi Mag Theta Z'),
      ...calls('xyz rho', 'Rho Eta Phi R X'),
      ...calls('v2', 'Mod Phi X'),
      ...calls('xy', 'R Phi'),
      ...calls('jets muons jets[1] muons[0]', 'Pt Eta M Rapidity'),
      ...each(`@jets.size(); @muons.size(); Sum$(jets.Pt()); Max$(muons.Pt()); p4->Pt(); jets[].Pt()
        TVector2::Phi_mpi_pi(3 * p4.Phi()); TVector2::Phi_0_2pi(p4.Phi()); TMath::Erf(p4.Eta()); TMath::Erfc(p4.Px() / 9)`),
    ],
  ],
  ['shapes', 'lone', calls('ptm', 'Pt M')],
  [
    'shapes',
    'lists',
    each(`@v.size(); v@.size(); @x.size(); x; x[][]; x[0]; x[1]; x[][0]; x[][1]; x[1][]; x * y; x + n
      x * v; x[1] + v; x + other; Sum$(x); Sum$(x[1]); Sum$(x[][0]); Sum$(x * (y > 3))
      Max$(x); Min$(x[0]); Length$(x); Length$(x[1]); MaxIf$(x, y < 5); x * Iteration$; flags
      other; pairs[1][0]; pairs[][1]; grid[1][2]; grid[0][]; grid[][1]; Sum$(pairs[][0]); shower.grid[1][0]; shower.axis.Pt()
      clusters.cells; clusters.corners[1][0]; shower.layers[1]`),
  ],
  [
    'befriended',
    'events',
    each(`a; b; c; d; shared; near.shared; other.shared; other.c; cs; Sum$(bs) + a; total; half; plain; plain[1]; scaled
      Sum$(scaled); high; twiceC`),
  ],
];

describe.skipIf(!hasRoot).each(trees)('%s:%s against TTree::Draw', async (file, tree, formulas) => {
  if (!hasRoot) return;
  const list = join(folder, `${tree}.txt`);
  writeFileSync(list, formulas.join('\n'));
  const output = runMacro(rootFixture('draw.C'), drawFixture(file), tree, list);
  const drawn = [...output.matchAll(/^drawn (.*)$/gm)].map(([, json]) =>
    JSON.parse(json.replaceAll(/-?nan/g, 'null')),
  );
  const valuesOf = await evaluator(store, { path: drawFixture(file), tree });

  test.each(formulas.map((formula, index) => [formula, index]))('%s', async (formula, index) => {
    const ours = (await valuesOf(formula)).map((values) => [values].flat().filter((value) => value !== null));
    expect(drawn[index].flat().length).toBeGreaterThan(0);
    expect(ours).toEqual(
      drawn[index].map((values) =>
        values.filter((value) => value !== null).map((value) => expect.closeTo(value + 0, 8)),
      ),
    );
  });
});
