import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quoteText } from '../../src-main/expressions/sql.ts';
import { readNumbers } from '../support/parquet-numbers.ts';
import { tableReader } from '../support/tables.ts';
import { fuzz } from './fuzz.ts';
import { spoilBytes } from './mutations.ts';

const { database, folder, save } = await tableReader();
const files = [];
for (const codec of ['uncompressed', 'snappy', 'zstd', 'lz4_raw']) {
  const path = join(folder, codec);
  await database.run(
    `COPY (SELECT nullif(range % 7, 3) AS few, sin(range)::FLOAT AS many, range % 3 = 0 AS flag FROM range(300))
     TO ${quoteText(path)} (FORMAT parquet, COMPRESSION ${codec})`,
  );
  files.push(readFileSync(path));
}

// With no checksum to refuse them, the pages and the footer reach our own kernel and parser.
fuzz(
  'Parquet columns of numbers',
  60,
  (dice) => {
    const file = dice.pick(files);
    const start = dice.oneIn(2) ? 0 : file.length - 8 - file.readUInt32LE(file.length - 8);
    return Buffer.concat([file.subarray(0, start), spoilBytes(file.subarray(start), dice)]);
  },
  (input) => readNumbers(folder, [save(input, 'spoilt.parquet')], ['few', 'many', 'flag']),
);
