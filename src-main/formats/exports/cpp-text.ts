import { parse } from 'node:path';
import type { Target } from './target.ts';

/** Octal escapes end after three digits, unlike hexadecimal ones. Two question marks could start a trigraph. */
export function cppString(text: string): string {
  const octal = (byte: number): string => `\\${byte.toString(8).padStart(3, '0')}`;
  const escaped = text
    .replace(/["\\]|(?<=\?)\?/g, '\\$&')
    .replace(/\p{C}/gu, (character) => [...Buffer.from(character)].map(octal).join(''));
  return `"${escaped}"`;
}

/** A name of the model's own, so that one program can hold several. */
export function identifierFor(file: string): string {
  return `separatrix_${parse(file).name}`.replace(/[\W_]+/g, '_');
}

export const isIdentifier = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);

/** The parameters of a snippet's function, and the statement that finds its fold. */
export function foldCode(folds: number): { parameters: string; fold: string } {
  const features = 'const std::vector<float>& x';
  return folds === 1
    ? { parameters: features, fold: '0' }
    : { parameters: `${features}, long long event`, fold: `(event % ${folds} + ${folds}) % ${folds}` };
}

/** The column that an RDataFrame snippet adds, and how to use it. */
export function frameColumn({ file, scale, names }: Target): { column: string; advice: string } {
  const space = identifierFor(file);
  if (scale.cut === null)
    return { column: scale.column ?? 'prediction', advice: `It holds ${scale.meaning}.` };
  const score = names.length > 0 ? `${space}::discriminant(score)` : 'score';
  return { column: 'score', advice: `To select signal: .Filter("${score} >= ${space}::kCut")` };
}
