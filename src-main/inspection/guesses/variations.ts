// A variation is a copy of a column under a systematic shift, such as MET_pt_jesUp beside MET_pt. Real data have none.
import { correlation } from '../../numerics/correlation.ts';
import { thinRows } from '../../frames/sampling.ts';
import type { Events } from '../../selection/events.ts';
import { isNumber } from '../../store/schema.ts';
import { selectionOf } from '../../selection/selection.ts';
import { wordsOf } from '../../selection/names.ts';

const SOURCE = /^(jes|jer|jec|jms|jmr|tes|ees|mes|unclust|syst?$|syst?(up|d))/;
const DIRECTION = /^(up|down|dn)$|^(je[src]|sys|unclust).*(up|down|dn)$/;
const SIGN = /(plus|minus)$/;
const NOMINAL = /^(nom|nominal|nosys)$/;
const ROWS_COMPARED = 2000;
/** A shift moves a value by much less than its spread. The two ends of a detector agree less well. */
const MIN_CORRELATION = 0.9;

interface Candidate {
  nominal: string;
  /** The name gives both a known source and a direction, so the values need not be read. */
  sure: boolean;
}

/** Pile-up is no direction. */
const wordsIn = (name: string): string[] => wordsOf(name.replace(/pile_?up/i, 'Pileup'));
const has = (words: string[], pattern: RegExp): boolean => words.some((word) => pattern.test(word));
const isShift = (words: string[]): boolean => has(words, DIRECTION) || has(words, SOURCE);

export const isShiftName = (name: string): boolean => isShift(wordsIn(name));

/** Finds the column whose name is left once the fewest words that tell of a shift are taken out. */
function candidateOf(words: string[], nominals: Map<string, string>): Candidate | null {
  for (let length = 1; length < words.length; length++) {
    for (let start = 0; start + length <= words.length; start++) {
      const shift = words.slice(start, start + length);
      const nominal = isShift(shift) && nominals.get(words.toSpliced(start, length).join(' '));
      if (nominal)
        return { nominal, sure: has(shift, SOURCE) && (has(shift, DIRECTION) || has(shift, SIGN)) };
    }
  }
  return null;
}

export async function variationsAmong(events: Events, columns: readonly string[]): Promise<Set<string>> {
  const shifted = columns.filter(isShiftName);
  if (shifted.length === 0) return new Set();
  const nominals = new Map(
    events.columns.filter(isNumber).map(({ name }) => [
      wordsIn(name)
        .filter((word) => !NOMINAL.test(word))
        .join(' '),
      name,
    ]),
  );
  const candidates = shifted.flatMap((name) => {
    const candidate = candidateOf(wordsIn(name), nominals);
    return candidate ? { name, ...candidate } : [];
  });

  const read = [...new Set(candidates.flatMap(({ name, nominal, sure }) => (sure ? [] : [name, nominal])))];
  const rows = thinRows(await (await selectionOf(events)).rows('shown'), ROWS_COMPARED);
  const values = await events.mapFeatures(read, (all) => Float32Array.from(rows, (row) => all[row]));
  const valuesOf = (name: string): Float32Array => values[read.indexOf(name)];
  return new Set(
    candidates
      .filter(
        ({ name, nominal, sure }) =>
          sure || correlation(valuesOf(name), valuesOf(nominal)) >= MIN_CORRELATION,
      )
      .map(({ name }) => name),
  );
}
