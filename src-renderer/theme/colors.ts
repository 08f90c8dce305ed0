import { rgb } from 'd3';

/** Petroff's six colours, which stay apart under colour blindness (arXiv:2107.02270). */
export const SERIES = ['#5790fc', '#f89c20', '#e42536', '#964a8b', '#9c9ca1', '#7a21dd'];

/** From the same paper's ten, for when six are too few. */
export const MORE_SERIES = ['#a96b59', '#92dadd', '#e76300', '#717581', '#b9ac70'];

export const SIGNAL = SERIES[0];
export const BACKGROUND = SERIES[2];

export const seriesColor = (index: number): string => SERIES[index % SERIES.length];

const ALL_SERIES = [...SERIES, ...MORE_SERIES];

/** For a class, or one of several signals. */
export const classColor = (label: number): string => ALL_SERIES[label % ALL_SERIES.length];

export const withOpacity = (color: string, opacity: number): string =>
  rgb(color).copy({ opacity }).formatRgb();

// These scales fade to transparent, so that one colour is right on both themes and on paper.

/** From 0 to 1. */
export const sequentialColor = (share: number): string => withOpacity(SIGNAL, share);

/** Red at -1, nothing at 0 and blue at 1. */
export const divergingColor = (value: number): string =>
  withOpacity(value < 0 ? BACKGROUND : SIGNAL, Math.abs(value));
