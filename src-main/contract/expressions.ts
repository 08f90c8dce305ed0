import { InputError } from './errors.ts';

/** Offsets into the text of an expression. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface ExpressionProblem extends Span {
  reason: string;
}

const EXCERPT_MARGIN = 30;

/** The message quotes the spot, for a terminal. The window underlines `problem` instead. */
export class ExpressionError extends InputError {
  readonly problem: ExpressionProblem;

  constructor(text: string, { start, end }: Span, reason: string) {
    const from = Math.max(0, start - EXCERPT_MARGIN);
    const to = start + 2 * EXCERPT_MARGIN;
    const excerpt = `${from > 0 ? '…' : ''}${text.slice(from, to)}${to < text.length ? '…' : ''}`;
    super(`In "${excerpt}", at character ${start + 1}: ${reason}`);
    this.problem = { reason, start, end };
  }
}

/** A name that needs no quotes. Its parts are joined by dots, as in the branches of a split object. */
export const PLAIN_NAME = /[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_]+)*/u;
const WHOLE_PLAIN_NAME = new RegExp(`^${PLAIN_NAME.source}$`, 'u');

export const CONSTANT_WORDS = ['pi', 'true', 'false', 'kTRUE', 'kFALSE'];

/** A column's name as it is written in an expression. */
export function quoteName(name: string): string {
  const plain = WHOLE_PLAIN_NAME.test(name) && !CONSTANT_WORDS.includes(name);
  return plain ? name : `\`${name.replaceAll('`', '``')}\``;
}

/** Makes a name that needs no quotes in an expression. */
export const plainName = (name: string): string =>
  name
    .replaceAll(/\[(\d+)\]/g, '$1')
    .replaceAll(/[^\p{L}\p{N}]+/gu, '_')
    .replace(/^(?=\p{N})/u, '_')
    .replace(/_$/, '');

export interface FunctionHelp {
  /** Null for a word that is written without brackets. */
  parameters: string | null;
  help: string;
  aliases?: string[];
}

const ofX = (help: string, ...aliases: string[]): FunctionHelp => ({ parameters: 'x', help, aliases });

export const functionHelp = {
  Sum$: { parameters: 'list', help: 'Sum of the elements. Sum$(Jet_pt > 30) counts jets.' },
  Max$: { parameters: 'list', help: 'Largest element, or 0 if there is none.' },
  Min$: { parameters: 'list', help: 'Smallest element, or 0 if there is none.' },
  MaxIf$: { parameters: 'list, condition', help: 'Largest element that passes, or 0 if there is none.' },
  MinIf$: { parameters: 'list, condition', help: 'Smallest element that passes, or 0 if there is none.' },
  Length$: { parameters: 'list', help: 'Number of elements.' },
  Alt$: {
    parameters: 'x, fallback',
    help: 'x, or the fallback where x is missing or past the end of its list.',
  },
  Entry$: { parameters: null, help: 'Number of the entry in its file, from 0.' },
  Iteration$: { parameters: null, help: 'Position of the current element in its list, from 0.' },
  deltaPhi: { parameters: 'phi1, phi2', help: 'phi1 − phi2, brought between −π and π.' },
  deltaR: { parameters: 'eta1, phi1, eta2, phi2', help: 'Distance in the η–φ plane.' },
  invariantMass: {
    parameters: 'pt1, eta1, phi1, m1, pt2, …',
    help: 'Mass of the sum of particles, each given as pt, eta, phi and mass.',
  },
  invariantMassXYZE: {
    parameters: 'px1, py1, pz1, e1, px2, …',
    help: 'Mass of the sum of particles, each given as px, py, pz and energy.',
  },
  transverseMass: { parameters: 'pt1, phi1, pt2, phi2', help: 'Transverse mass of two massless particles.' },
  present: { parameters: 'x, …', help: 'True where none of the values is missing or a sentinel.' },
  masked: ofX('x, with the sentinels of the columns that it names taken as missing.'),
  isnan: ofX('True where x is missing.', 'TMath::IsNaN'),
  isfinite: ofX('True where x is neither missing nor infinite.', 'TMath::Finite'),
  strstr: { parameters: 'text, part', help: 'True where the text contains the part.' },
  abs: ofX('Absolute value.', 'fabs', 'TMath::Abs'),
  sign: ofX('−1 below zero, otherwise 1.'),
  copysign: { parameters: 'x, y', help: 'The size of x with the sign of y.', aliases: ['TMath::Sign'] },
  min: { parameters: 'x, y', help: 'The smaller of two values.', aliases: ['TMath::Min'] },
  max: { parameters: 'x, y', help: 'The larger of two values.', aliases: ['TMath::Max'] },
  sqrt: ofX('Square root.', 'TMath::Sqrt'),
  sq: ofX('Square.', 'TMath::Sq'),
  pow: { parameters: 'x, y', help: 'x to the power y, as x^y.', aliases: ['TMath::Power'] },
  hypot: { parameters: 'x, y', help: 'Square root of x² + y².', aliases: ['TMath::Hypot'] },
  exp: ofX('Exponential.', 'TMath::Exp'),
  log: ofX('Natural logarithm.', 'TMath::Log'),
  log10: ofX('Logarithm to base 10.', 'TMath::Log10'),
  log2: ofX('Logarithm to base 2.', 'TMath::Log2'),
  sin: ofX('Sine.', 'TMath::Sin'),
  cos: ofX('Cosine.', 'TMath::Cos'),
  tan: ofX('Tangent.', 'TMath::Tan'),
  asin: ofX('Inverse sine.', 'TMath::ASin'),
  acos: ofX('Inverse cosine.', 'TMath::ACos'),
  atan: ofX('Inverse tangent.', 'TMath::ATan'),
  atan2: { parameters: 'y, x', help: 'Angle of the point (x, y).', aliases: ['TMath::ATan2'] },
  sinh: ofX('Hyperbolic sine.', 'TMath::SinH'),
  cosh: ofX('Hyperbolic cosine.', 'TMath::CosH'),
  tanh: ofX('Hyperbolic tangent.', 'TMath::TanH'),
  asinh: ofX('Inverse hyperbolic sine.', 'TMath::ASinH'),
  acosh: ofX('Inverse hyperbolic cosine.', 'TMath::ACosH'),
  atanh: ofX('Inverse hyperbolic tangent.', 'TMath::ATanH'),
  floor: ofX('Rounds down.', 'TMath::Floor', 'TMath::FloorNint'),
  ceil: ofX('Rounds up.', 'TMath::Ceil', 'TMath::CeilNint'),
  round: ofX('Rounds to the nearest integer, halves away from zero.'),
  rint: ofX('Rounds to the nearest integer, halves to the even one.', 'TMath::Nint'),
  int: ofX('Rounds towards zero.', 'trunc'),
  fmod: { parameters: 'x, y', help: 'Remainder of x / y, keeping fractions.' },
  erf: ofX('Error function.', 'TMath::Erf'),
  erfc: ofX('1 − erf(x), accurate in the tail.', 'TMath::Erfc'),
  'TVector2::Phi_mpi_pi': ofX('The angle, brought between −π and π.'),
  'TVector2::Phi_0_2pi': ofX('The angle, brought between 0 and 2π.'),
  'TMath::Gaus': {
    parameters: 'x, mean, sigma',
    help: 'Gaussian of height 1. Mean and sigma default to 0 and 1.',
  },
  'TMath::Pi': { parameters: '', help: 'π, also written pi.' },
  'TMath::TwoPi': { parameters: '', help: '2π.' },
  'TMath::PiOver2': { parameters: '', help: 'π / 2.' },
  'TMath::E': { parameters: '', help: 'The base of natural logarithms.' },
  'TMath::DegToRad': { parameters: '', help: 'π / 180.' },
  'TMath::RadToDeg': { parameters: '', help: '180 / π.' },
} satisfies Record<string, FunctionHelp>;
export type FunctionName = keyof typeof functionHelp;

/** Every way to write a function, with the function that it means. */
export const functionSpellings = new Map(
  (Object.entries(functionHelp) as [FunctionName, FunctionHelp][]).flatMap(([name, { aliases = [] }]) =>
    [name, ...aliases].map((spelling) => [spelling, name]),
  ),
);

export function signatureOf(spelling: string, name: FunctionName): string {
  const { parameters } = functionHelp[name];
  return parameters === null ? spelling : `${spelling}(${parameters})`;
}
