import { format as makeFormat } from 'd3';
import { decimalsOf } from '../../src-main/contract/wording.ts';

const NO_VALUE = '–';
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

// Tables and ticks format thousands of numbers with a few specifiers.
const formats: Record<string, (value: number) => string> = {};
const format = (specifier: string): ((value: number) => string) =>
  (formats[specifier] ??= makeFormat(specifier));

type Value = number | null | undefined;
const isNumber = (value: Value): value is number => Number.isFinite(value);

export function powerOfTen(exponent: number): string {
  const digits = [...String(Math.abs(exponent))].map((digit) => SUPERSCRIPTS[Number(digit)]).join('');
  return `10${exponent < 0 ? '⁻' : ''}${digits}`;
}

/** To a few significant digits, but with every digit of a whole part below ten million. */
export function formatNumber(value: Value, digits = 4): string {
  if (!isNumber(value)) return NO_VALUE;
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e7)) {
    return format(size >= 10 ** (digits - 1) ? ',.0f' : `,.${digits}~r`)(value);
  }
  const [mantissa, exponent] = format(`.${digits - 1}~e`)(value).split('e');
  return `${mantissa}×${powerOfTen(Number(exponent))}`;
}

export const formatFixed = (value: Value, decimals: number): string =>
  isNumber(value) ? format(`,.${decimals}f`)(value) : NO_VALUE;

export const formatCount = (value: Value): string => formatFixed(value, 0);

export const formatPercent = (share: Value, decimals = 1): string =>
  isNumber(share) ? format(`.${decimals}%`)(share) : NO_VALUE;

/** "0.8013 ± 0.0057": the error to two digits, and the value to match. */
export function formatEstimate(value: number, error: number): string {
  if (!(error > 0)) return formatNumber(value);
  const decimals = Math.max(1 - Math.floor(Math.log10(error)), 0);
  if (decimals > 7 || error >= 1e7) return `${formatNumber(value)} ± ${formatNumber(error, 2)}`;
  return `${formatFixed(value, decimals)} ± ${formatFixed(error, decimals)}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 0.01) return '< 0.01 s';
  if (seconds < 10) return `${formatFixed(seconds, seconds < 0.095 ? 2 : 1)} s`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${formatFixed(seconds / 3600, 1)} h`;
}

export const formatBytes = (bytes: number): string => format('.3~s')(bytes).replace(/[a-z]?$/i, ' $&B');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The last part of a path from any platform. */
export const fileName = (path: string): string => path.replace(/^.*[\\/]/, '');

/** An AUC to four decimals, or a figure with a unit to four digits. Its error takes the `size` of the figure. */
export const formatFigure = (value: Value, size = value): string => formatFixed(value, decimalsOf(size ?? 0));
