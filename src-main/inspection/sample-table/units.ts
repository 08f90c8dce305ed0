// The units that the titles of a sample table name, as in "xsec_pb" or "Luminosity [inverse femtobarns]".
import { wordsOf } from '../../selection/names.ts';

const PICOBARNS: Record<string, number> = { a: 1e-6, f: 1e-3, p: 1, n: 1e3, μ: 1e6, m: 1e9 };
const BARNS = /^(?:inv|i)?(?:([afpnuμm])b(?:inv)?|(atto|femto|pico|nano|micro|milli)barns?)$/;

export interface Unit {
  symbol: string;
  picobarns: number;
}

/** It goes by whole words, as "combined" holds no millibarns. An inverse unit gives the same. */
export function unitIn(text: string): Unit | undefined {
  const words = wordsOf(text.normalize('NFKC').replaceAll(/\W(?=barn)/g, ''));
  const [, letter, word] = words.map((own) => BARNS.exec(own)).find(Boolean) ?? [];
  const prefix = letter === 'u' || word === 'micro' ? 'μ' : (letter ?? word?.[0]);
  return prefix ? { symbol: `${prefix}b`, picobarns: PICOBARNS[prefix] } : undefined;
}
