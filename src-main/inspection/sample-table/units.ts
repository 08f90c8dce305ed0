// The units that the titles of a sample table name, as in "xsec_pb" or "Luminosity [inverse femtobarns]".
import { wordsOf } from '../../selection/names.ts';

const PICOBARNS: Record<string, number> = { a: 1e-6, f: 1e-3, p: 1, n: 1e3, μ: 1e6, m: 1e9 };
const BARNS = /^(?:inverse|inv|i|per)?(?:([afpnuμm])|(atto|femto|pico|nano|micro|milli))b(?:arns?)?(?:inv)?$/;

export interface Unit {
  symbol: string;
  picobarns: number;
}

/** It goes by whole words, as "combined" holds no millibarns. An inverse unit gives the same. */
export function unitIn(text: string): Unit | undefined {
  const plain = text.normalize('NFKC').replaceAll(/(?<=[oi])\W(?=barn)/gi, '');
  const words = [plain, plain.toLowerCase()].flatMap(wordsOf);
  const [, letter, word] = words.map((own) => BARNS.exec(own)).find(Boolean) ?? [];
  const prefix = letter === 'u' || word === 'micro' ? 'μ' : (letter ?? word?.[0]);
  return prefix ? { symbol: `${prefix}b`, picobarns: PICOBARNS[prefix] } : undefined;
}
