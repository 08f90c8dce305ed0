import { zipSync } from 'fflate';

export const zip = (files, level = 6) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)])), {
    level,
  });

/** A .npy file, from the Python literals of its dtype and shape. */
export function npy(descr, shape, data, byColumn = false) {
  const header = Buffer.from(
    `{'descr': ${descr}, 'fortran_order': ${byColumn ? 'True' : 'False'}, 'shape': ${shape}, }\n`,
  );
  const isLong = header.length > 0xffff;
  const start = Buffer.from(isLong ? '\x93NUMPY\x02\0\0\0\0\0' : '\x93NUMPY\x01\0\0\0', 'latin1');
  start.writeUIntLE(header.length, 8, start.length - 8);
  return Buffer.concat([start, header, new Uint8Array(data.buffer, data.byteOffset, data.byteLength)]);
}

function cell(value, address) {
  if (value === null) return '';
  if (typeof value === 'boolean') return `<c r="${address}" t="b"><v>${Number(value)}</v></c>`;
  if (typeof value !== 'string') return `<c r="${address}"><v>${value}</v></c>`;
  if (value.startsWith('#')) return `<c r="${address}" t="e"><v>${value}</v></c>`;
  return `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`;
}

const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';

const PACKAGE = {
  '[Content_Types].xml': '<Types/>',
  '_rels/.rels': `<Relationships><Relationship Id="r" Type="${OFFICE}/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
};

/** An .xlsx file, from each sheet's rows of up to 26 cells. */
export function workbook(sheets) {
  const each = (write) =>
    Object.keys(sheets)
      .map((name, index) => write(name, index + 1))
      .join('');
  const row = (cells, index) =>
    `<row r="${index + 1}">${cells.map((value, column) => cell(value, String.fromCharCode(65 + column) + (index + 1))).join('')}</row>`;
  return zip({
    ...PACKAGE,
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${OFFICE}"><sheets>${each((name, id) => `<sheet name="${name}" sheetId="${id}" r:id="r${id}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((_, id) => `<Relationship Id="r${id}" Type="${OFFICE}/worksheet" Target="worksheets/sheet${id}.xml"/>`)}</Relationships>`,
    ...Object.fromEntries(
      Object.values(sheets).map((rows, index) => [
        `xl/worksheets/sheet${index + 1}.xml`,
        `<worksheet ${MAIN}><sheetData>${rows.map(row).join('')}</sheetData></worksheet>`,
      ]),
    ),
  });
}

/** An .xlsx file in the forms that other programs write: prefixes, shared and rich text, dates, cells with no address. */
export function styledWorkbook() {
  const link = (kind, target) => `<Relationship Target="${target}" Type="${OFFICE}/${kind}" Id="${kind}"/>`;
  const dates =
    '<numFmt numFmtId="164" formatCode="yyyy\\-mm"/><numFmt numFmtId="165" formatCode="0.0&quot; ms&quot;;[Red]0"/>';
  const styles = [0, 164, 165, 22].map((id) => `<xf numFmtId="${id}"/>`).join('');
  const strings = [
    '<t>x</t>',
    '<r><t>wh</t></r><r><rPr><b/></rPr><t>en</t></r><rPh sb="0"><t>no</t></rPh>',
    '<t>η &amp; &#966;_x0021_</t>',
  ];
  return zip({
    ...PACKAGE,
    'xl/workbook.xml': `<workbook ${MAIN}><workbookPr date1904="1"/><sheets><sheet name="Z → μμ &amp; >" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${link('worksheet', '/xl/worksheets/sheet1.xml')}${link('styles', 'styles.xml')}${link('sharedStrings', 'sharedStrings.xml')}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts>${dates}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${styles}</cellXfs></styleSheet>`,
    'xl/sharedStrings.xml': `<sst>${strings.map((each) => `<si>${each}</si>`).join('')}</sst>`,
    'xl/worksheets/sheet1.xml': `<x:worksheet><x:cols><x:col min="1"/></x:cols><x:sheetData>
      <x:row><x:c t="s"><x:v>0</x:v></x:c><x:c t="s"><x:v>1</x:v></x:c><x:c t="str"><x:f>A1&amp;"y"</x:f><x:v>xy</x:v></x:c></x:row>
      <row r="3"><c r="A3" s="2"><v>1.5</v></c><c r="B3" s="1"><v>1.5</v></c><c r="C3" t="s"><v>2</v></c><c r="XFD3" s="1"/></row>
      <row r='4'><c t='n' r='A4'><f>1+1</f><v>2</v></c><c s="3" r="B4"><v>366</v></c><c t="inlineStr"><is><t><![CDATA[a<b&amp;]]></t></is></c></row>
      <row r="1048576" ht="20"/></x:sheetData><rowBreaks/></x:worksheet>`,
  });
}
