import type { Component } from '../../../../src-main/contract/particles.ts';

export const SYMBOLS: Record<Component, string> = {
  pt: 'pT',
  eta: 'η',
  phi: 'φ',
  mass: 'm',
  px: 'px',
  py: 'py',
  pz: 'pz',
  energy: 'E',
};
