import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { describe, expect, vi } from 'vitest';
import { InputError } from '../../src-main/contract/errors.ts';
import { decompress } from '../../src-main/io/root/compression.ts';
import { Refusal } from '../../src-main/io/refusal.ts';
import { rootReader } from '../../src-main/io/root/index.ts';
import { hasRealData, realFile } from '../support/real-data.ts';
import { rootFixture } from '../support/root-samples.ts';
import { scratchFolder } from '../support/scratch.ts';
import { fuzz } from './fuzz.ts';
import { spoilBytes } from './mutations.ts';

// Anyone can write a right checksum, so the parser behind it must hold by itself.
vi.mock('../../src-main/io/root/ntuple/checksum.ts', () => ({ verifyChecksum: async () => {} }));

const path = join(scratchFolder(), 'spoilt.root');
const HEADER_BYTES = 9;

/** Where the compressed blocks lie, by their headers, and what each holds. */
async function blocksOf(file) {
  const blocks = [];
  for (const { index: at } of file.toString('latin1').matchAll(/ZL.|CS.|ZS.|L4.|XZ./gs)) {
    if (at + HEADER_BYTES > file.length) continue;
    const stored = file.subarray(at, at + HEADER_BYTES + file.readUIntLE(at + 3, 3));
    const content = await decompress(Buffer.from(stored), file.readUIntLE(at + 6, 3)).catch(() => null);
    if (content?.length > stored.length) blocks.push({ at, stored, content: Buffer.from(content) });
  }
  return blocks;
}

async function seedsOf(paths) {
  const files = paths.map((each) => readFileSync(each));
  return Promise.all(files.map(async (file) => ({ file, blocks: await blocksOf(file) })));
}

/** Puts changed contents back in their block's place, as ROOT's old deflate, which is the most compact. */
function spoilBlock({ file, blocks }, dice) {
  // The descriptions of a tree and of its classes are few blocks among many, but most of the parser.
  const descriptions = blocks.filter(({ content }) =>
    /TLeaf|TStreamerInfo|std::/.test(content.toString('latin1')),
  );
  for (let tries = 0; tries < 5 && blocks.length > 0; tries++) {
    const { at, stored, content } = dice.pick(
      descriptions.length > 0 && dice.oneIn(2) ? descriptions : blocks,
    );
    const packed = deflateRawSync(spoilBytes(content, dice), { level: 8 });
    if (HEADER_BYTES + packed.length > stored.length) continue;
    const spoilt = Buffer.from(file);
    spoilt.write('CS', at);
    spoilt.writeUIntLE(packed.length, at + 3, 3);
    packed.copy(spoilt, at + HEADER_BYTES);
    return spoilt;
  }
  return spoilBytes(file, dice);
}

/** Changes what lies between the blocks: keys, folders, and records that are stored as they are. */
function spoilFraming({ file, blocks }, dice) {
  const starts = [0, ...blocks.map(({ at, stored }) => at + stored.length)];
  const gap = dice.pick([0, blocks.length, dice.below(blocks.length + 1), dice.below(blocks.length + 1)]);
  const end = gap < blocks.length ? blocks[gap].at + HEADER_BYTES : file.length;
  const spoilt = Buffer.from(file);
  spoilBytes(file.subarray(starts[gap], end), dice).copy(spoilt, starts[gap]);
  return spoilt;
}

function isWellShaped({ values, offsets, valid }, rows, list) {
  if (valid && valid.length !== values.length) return false;
  if (!list) return !offsets && values.length === rows;
  const inOrder = offsets.every((offset, row) => offset >= (offsets[row - 1] ?? 0));
  return inOrder && offsets.length === rows + 1 && offsets[0] === 0 && offsets[rows] === values.length;
}

async function readAll(input) {
  writeFileSync(path, input);
  for (const { tree, entries, columns } of await rootReader.describe(path)) {
    const names = columns.map(({ name }) => name);
    expect(new Set(names).size, 'distinct names').toBe(names.length);
    let read = 0;
    for await (const batch of rootReader.read({ path, tree }, names)) {
      read += batch.rows;
      const misshapen = batch.columns.findIndex(
        (column, at) => !isWellShaped(column, batch.rows, columns[at].list),
      );
      expect(misshapen, 'a misshapen column').toBe(-1);
    }
    expect(read).toBe(entries);
  }
}

async function fuzzFiles(name, cases, paths) {
  const seeds = await seedsOf(paths);
  fuzz(name, cases, (dice) => (dice.oneIn(3) ? spoilFraming : spoilBlock)(dice.pick(seeds), dice), readAll);
}

await fuzzFiles('TTrees', 40, [rootFixture('trees.root')]);
await fuzzFiles(
  'vectors, lists within lists, friends and aliases',
  60,
  ['shapes', 'befriended'].map((name) => rootFixture(`draw/${name}.root`)),
);
await fuzzFiles('RNTuples', 200, [rootFixture('ntuples.root')]);

describe.runIf(hasRealData)('public files', async () => {
  const trees = [
    'leaflist',
    'double32-float16',
    'issue31',
    'small-flat-tree',
    'stl_containers',
    'small-evnt-tree-fullsplit',
  ];
  const ntuples = ['1jag_int_float', 'bit', 'float_types', 'multiple_cluster_groups'];
  if (!hasRealData) return;
  await fuzzFiles(
    'other TTrees',
    150,
    trees.map((name) => realFile(`root-formats/uproot-${name}.root`)),
  );
  await fuzzFiles(
    'other RNTuples',
    200,
    ntuples.map((name) => realFile(`root-formats/test_${name}_rntuple_v1-0-0-0.root`)),
  );
});

const packed = (
  await seedsOf([join(import.meta.dirname, '../sanitisers/lzma.root'), rootFixture('ntuples.root')])
).map(({ blocks }) => blocks);

fuzz(
  'LZMA and zstd blocks',
  1000,
  (dice) => {
    const { stored } = dice.pick(dice.pick(packed));
    const head = dice.pick([48, stored.length]);
    return Buffer.concat([spoilBytes(stored.subarray(0, head), dice), stored.subarray(head)]);
  },
  (block) =>
    decompress(Buffer.from(block), block.readUIntLE(6, 3)).catch((error) => {
      throw error instanceof Refusal ? new InputError(error.message) : error;
    }),
);
