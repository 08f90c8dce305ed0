import { expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../../src-main/contract/format-version.ts';
import { modelFile } from '../../../src-main/formats/model-file.ts';
import { parseVersioned } from '../../../src-main/formats/versioned-json.ts';
import { parseAnalysis } from '../../../src-main/formats/analysis-file.ts';

test.each([
  [FORMAT_VERSION + 1, /newer Separatrix/],
  [0, /is damaged/],
  [{ toString: 0, valueOf: 0 }, /is damaged/],
  [null, /is damaged/],
])('a file of version %j is refused', (version, message) => {
  const text = JSON.stringify({ format: modelFile.format, version });
  expect(() => parseVersioned(modelFile, text, 'model.json')).toThrow(message);
});

test('a slip in editing is placed', () => {
  const text = `{ "format": "${modelFile.format}", }`;
  expect(() => parseVersioned(modelFile, text, 'model.json')).toThrow(/damaged: .* at position 32/);
});

test('an analysis in a command is of version 1 unless it says otherwise', () => {
  const given = {
    sentinels: [{ value: -999, columns: null }],
    cuts: [{ expression: 'x < 30', enabled: true }],
  };
  const cutOf = (content) => parseAnalysis(JSON.stringify(content)).cuts[0].expression;
  expect(cutOf(given)).toBe('masked(x < 30)');
  expect(cutOf({ ...given, version: FORMAT_VERSION })).toBe('x < 30');
});
