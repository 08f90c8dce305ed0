import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../../src-main/contract/errors.ts';
import { Cursor } from '../../../../src-main/io/root/cursor.ts';
import { readKey } from '../../../../src-main/io/root/file.ts';
import { hasRealData, realFile } from '../../../support/real-data.ts';
import { readEntries, readEverything, rootFixture } from '../../../support/root-samples.ts';
import { scratchFolder } from '../../../support/scratch.ts';

const path = join(scratchFolder(), 'damaged.root');
const numRuns = 100;

/** The file's values, or the message that refuses it. */
async function outcomeOf(bytes) {
  writeFileSync(path, bytes);
  return readEverything(path).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    expect(error.message).toContain(path);
    return error.message;
  });
}

function forEachFlip(source, check) {
  const original = readFileSync(source);
  const flips = [fc.noBias(fc.nat(original.length - 1)), fc.noBias(fc.integer({ min: 1, max: 255 }))];
  const property = fc.asyncProperty(...flips, async (position, mask) => {
    const bytes = Buffer.from(original);
    bytes[position] ^= mask;
    check(await outcomeOf(bytes), position);
  });
  return fc.assert(property, { numRuns, endOnFailure: true });
}

/** ROOT stores a basket as it is, with no checksum, when compression would not shrink it. */
function isInRawBasket(bytes, position) {
  let start = bytes.readUInt32BE(8);
  while (start + Math.abs(bytes.readInt32BE(start)) <= position) start += Math.abs(bytes.readInt32BE(start));
  const key = readKey(new Cursor(bytes, start));
  return (
    key.className === 'TBasket' &&
    key.storedSize === key.headerSize + key.objectSize &&
    position >= start + key.headerSize
  );
}

async function expectRefusedOrIntact(source) {
  const intact = Object.values(await readEverything(source));
  let refused = 0;
  await forEachFlip(source, (outcome, position) => {
    if (typeof outcome === 'string') refused++;
    else if (!isDeepStrictEqual(Object.values(outcome), intact))
      expect(isInRawBasket(readFileSync(source), position)).toBe(true);
  });
  expect(refused).toBeGreaterThan(numRuns / 3);
}

test.each(['trees.root', 'ntuples.root'])('%s, cut short anywhere, is called truncated', (name) => {
  const bytes = readFileSync(rootFixture(name));
  return fc.assert(
    fc.asyncProperty(fc.integer({ min: 4, max: bytes.length - 1 }), async (length) => {
      expect(await outcomeOf(bytes.subarray(0, length))).toMatch(/it is truncated/);
    }),
  );
});

test('another kind of file is refused', async () => {
  for (const text of ['', 'pt,eta\n1,2\n'])
    expect(await outcomeOf(Buffer.from(text))).toMatch(/not a ROOT file/);
});

test('an RNTuple with a byte changed is refused or intact', () =>
  expectRefusedOrIntact(rootFixture('ntuples.root')));

test('damage to one branch leaves the others readable, as they are read alone', async () => {
  const bytes = readFileSync(rootFixture('trees.root'));
  const basket = bytes.lastIndexOf('\x07TBasket\x03f64\x05plain');
  bytes.fill(0, basket, basket + 60);
  expect(await outcomeOf(bytes)).toMatch(/it is damaged/);
  expect((await readEntries(path, 'plain', ['f32'])).f32[59]).toBe(59.5);
});

describe.skipIf(!hasRealData)('public files with a byte changed', () => {
  test.each(['zlib', 'lz4', 'lzma'])('%s is refused or intact', (compression) =>
    expectRefusedOrIntact(realFile(`root-formats/uproot-Zmumu-${compression}.root`)),
  );

  test('a wild number of entries is refused', async () => {
    const bytes = readFileSync(realFile('root-formats/uproot-Zmumu-uncompressed.root'));
    const entries = bytes.indexOf('0000000000000900', bytes.indexOf('\x05TTree\x06events'), 'hex');
    bytes[entries + 2] = 1;
    expect(await outcomeOf(bytes)).toMatch(/more entries than any of its branches/);
  });

  // These hold bytes that no checksum covers, so only the shape of the result can be vouched for.
  test.each(['uproot-leaflist', 'uproot-Zmumu-zstd', 'uproot-from-geant4'])('%s is refused or read', (name) =>
    forEachFlip(realFile(`root-formats/${name}.root`), (outcome) => expect(outcome).not.toEqual({})),
  );
});
