import { expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../../src-main/contract/format-version.ts';
import { modelFile } from '../../../src-main/formats/model-file.ts';
import { parseVersioned } from '../../../src-main/formats/versioned-json.ts';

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
