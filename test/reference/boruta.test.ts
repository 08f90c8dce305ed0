import { expect, test } from 'vitest';
import { spambase } from '../support/public-frames.ts';
import { hasRealData } from '../support/real-data.ts';
import { plantedFrame, select } from '../unit/features/tables.ts';
// From boruta.R, with R's Boruta 9.0.0: 20 forests on Spambase, and 40 on the planted table.
import verdicts from './boruta-verdicts.json' with { type: 'json' };

function expectAgreement(frame, runs, theirs) {
  const { features } = select('boruta', frame, { runs }).plot;
  const decided = features.filter(
    ({ name, verdict }) => verdict !== 'tentative' && !theirs.tentative.split(' ').includes(name),
  );
  expect(decided.filter(({ name, verdict }) => !theirs[verdict].split(' ').includes(name))).toEqual([]);
  expect(decided.length).toBeGreaterThan(0.85 * features.length);
}

test.skipIf(!hasRealData)('Boruta gives R’s verdicts on Spambase', () =>
  expectAgreement(spambase(), 20, verdicts.spambase),
);

test('Boruta gives R’s verdicts on a planted table', () =>
  expectAgreement(plantedFrame({ events: 1500, real: 4, width: 40 }), 40, verdicts.planted));
