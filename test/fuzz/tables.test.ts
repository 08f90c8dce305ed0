import { readFileSync, rmSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { expect } from 'vitest';
import { npy, styledWorkbook, workbook, zip } from '../support/archives.ts';
import { tableFixture, tableReader } from '../support/tables.ts';
import { fuzz } from './fuzz.ts';
import { spoilBytes, spoilText } from './mutations.ts';

const { save, readAll } = await tableReader();

/** Through the store and back, so that what a reader hands on is checked too. */
async function read(input) {
  const path = save(input);
  try {
    for (const { entries, columns, values } of await readAll(path)) {
      expect(new Set(columns.map(({ name }) => name)).size, 'distinct names').toBe(columns.length);
      expect(Object.values(values).filter(({ length }) => length !== entries)).toEqual([]);
    }
  } finally {
    rmSync(path);
  }
}

const rows = (line) => Array.from({ length: 12 }, (_, row) => `${line(row)}\n`).join('');
const texts = [
  `pt,eta,id,kind,ok\n${rows((row) => `${row}.25,-1e-${row},900719925474099${row}3,"a,""${row}""\nη",${row > 4}`)}`,
  `Run 7;;\r\npt;eta;n\r\nGeV;-;-\r\n${rows((row) => `${row},5;1 234,${row};${row % 3 ? row : 'NA'}\r`)}Total;1;2\r\n`,
  `# made by me\n# pt eta label\n${rows((row) => `  0.${row}D+02 \t${-row}  ${row % 2} # note`)}Done\n`,
  `*****\n* Row * x *\n*****\n${rows((row) => `* ${row} * 0.1234567890123456${row} *`)}*****\n`,
  `x/F:y/I\n${rows((row) => `${row}.5\t${row}`)}`,
];
const TEXT_PHRASES = [
  ...',;\t|* "\n\r#%.-+e0[(:/',
  '""',
  '\r\n',
  '\ufeff',
  '\u00a0',
  'NA',
  'Total',
  'true',
  '1,234',
  'x ',
  '\x1b[',
];

fuzz(
  'text tables',
  300,
  (dice) => {
    const text = spoilText(dice.pick(texts), dice, TEXT_PHRASES);
    const forms = [
      () => Buffer.from(text, 'latin1'),
      () => Buffer.from(`\ufeff${text}`, 'utf16le'),
      () => spoilBytes(gzipSync(text), dice),
      () => gzipSync(text),
    ];
    return dice.oneIn(4) ? dice.pick(forms)() : Buffer.from(text);
  },
  read,
);

const data = Uint8Array.from({ length: 240 }, (_, at) => (at % 4 ? 0 : 65 + (at % 26)));
const arrays = [
  ["'<f4'", '(20, 3)'],
  ["'>i2'", '(120,)'],
  ["'<U5'", '(6, 2)'],
  [
    "[('pt', '>f8'), ('mu', [('n', '|u1'), ('', '|V3'), ('ok', '|b1')]), ('x', '<f2', (3,)), (('a title', 's'), '|S5')]",
    '(10,)',
  ],
];
const NUMPY_PHRASES = [
  ..."()[],'0",
  "'<f8'",
  "'|O'",
  "'<U0'",
  "'<M8[ns]'",
  "[('a', ",
  '(0,)',
  ', (2, 2)',
  'True',
  "('b', '<u4'), ",
];

function spoilArray(dice) {
  const [descr, shape] = dice
    .pick(arrays)
    .map((part) => (dice.oneIn(2) ? spoilText(part, dice, NUMPY_PHRASES) : part));
  const array = npy(descr, shape, spoilBytes(data, dice), dice.oneIn(2));
  return dice.oneIn(6) ? spoilBytes(array, dice) : array;
}

fuzz('NumPy arrays', 200, spoilArray, read);

fuzz(
  'zip archives of arrays',
  100,
  (dice) => {
    const members = { 'X.npy': npy(...arrays[0], data), 'y.npy': npy("'<i4'", '(20,)', data.slice(0, 80)) };
    if (dice.oneIn(2)) return spoilBytes(zip(members, dice.pick([0, 6])), dice);
    return zip({
      ...members,
      [spoilText('y.npy', dice, ['X', '/', '.npy']).slice(0, 999)]: spoilArray(dice),
    });
  },
  read,
);

const sheet = [['Run 7'], [], ['pt', 'ok', 'kind'], [1.5, true, 'a'], ['#N/A', false, null], [3, true, 'b']];
const books = [workbook({ Signal: sheet, Notes: [['Hello']] }), styledWorkbook()].map((book) =>
  unzipSync(book),
);
const SHEET_PHRASES = [
  ...'<>"/ &',
  'XFD',
  'ZZZZ',
  '<row>',
  '<c>',
  '<c/>',
  '<v>',
  '<si>',
  '<t>',
  '<![CDATA[',
  '&#0;',
  '_x0000_',
  ' t="s"',
  ' s="1"',
  'x:',
  '<c r="XFD1048576"><v>1</v></c>',
];

fuzz(
  'Excel workbooks',
  200,
  (dice) => {
    const parts = dice.pick(books);
    const name = dice.pick(Object.keys(parts).filter((each) => each.includes('sheet1') || dice.oneIn(2)));
    const book = zip(
      { ...parts, [name]: spoilText(Buffer.from(parts[name]).toString(), dice, SHEET_PHRASES) },
      1,
    );
    return dice.oneIn(8) ? spoilBytes(book, dice) : book;
  },
  read,
);

const spoiltFixture = (names) => (dice) => spoilBytes(readFileSync(tableFixture(dice.pick(names))), dice);
fuzz('HDF5 files', 30, spoiltFixture(['arrays.h5', 'frames.h5']), read);
fuzz('Parquet files with checksums', 60, spoiltFixture(['checksums-1.parquet', 'checksums-2.parquet']), read);
fuzz(
  'Arrow files',
  100,
  spoiltFixture(['plain.arrow', 'lz4.feather', 'zstd.arrows', 'dictionaries.arrows']),
  read,
);
