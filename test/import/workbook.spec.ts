import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DE, amountsOf, faultsOf, partsOf, read, refusalOf, workbookOf, zipOf } from './support.ts';

const HEADER = ['name', 'IBAN', 'amount', 'currency'];
const row = (amount, currency = 'EUR') => ['Acme', DE, amount, currency];
const sheet = (...amounts) => ({ rows: [HEADER, ...amounts.map((amount) => row(amount))] });

test.each([
  [0.1 + 0.2, '0.30'],
  [{ value: '1234.5599999999999' }, '1234.56'],
  [{ value: '1.5E+3' }, '1500.00'],
  [{ value: 1234.56, format: '0' }, '1234.56'],
  [{ value: 1234.56, format: '#,##0,"T€"' }, '1234.56'],
  [{ value: 5, format: '[$€-407] #,##0.00;[Red]-#,##0.00' }, '5.00'],
  [{ value: 5, format: '#,##0.00\\ _$' }, '5.00'],
  [{ value: 5, format: '0.00 EUR' }, '5.00'],
  [{ value: 5, formula: '2+3' }, '5.00'],
  ['1.234,5', '1234.50'],
])('the amount %j is %s', async (cell, amount) => {
  expect(await amountsOf(await workbookOf(sheet(cell)))).toEqual([amount]);
});

test.each([
  [{ value: 33.333333, format: '0.00' }, /more decimals/],
  [1.234, /more decimals/],
  [{ value: -5, format: '0.00;0.00' }, /more than zero/],
  [{ value: 5, format: '"$"#,##0.00' }, /shown in \$/],
  [{ value: 5, format: '[$CHF-807] 0.00' }, /shown in CHF/],
  [{ value: 5, format: '0.00\\ \\U\\S\\D' }, /shown in USD/],
  [{ value: 5, format: '0.00 [$лв.-402]' }, /shown in лв/],
  [{ value: 5, format: '0.00 "usd"' }, /shown in USD/],
  [{ value: 5, format: '0"円"' }, /shown in 円/],
  [{ value: '2026-03-01', type: 'd' }, /not an amount/],
  [{ value: 46154, format: 'd-mmm' }, /is a date/],
  [{ value: '#DIV/0!', type: 'e', formula: '1/0' }, /holds the error #DIV\/0!/],
  [{ formula: '2+3' }, /no saved result/],
  [{ value: 1, type: 'b' }, /not an amount/],
  [{ value: '12,5' }, /cannot be read/],
  ['1.234', /ambiguous/],
])('the amount %j is a fault', async (cell, cause) => {
  const faults = await faultsOf(await workbookOf(sheet(2.5, cell)));
  expect(faults).toMatch(new RegExp(`^3 amount: .*${cause.source}.*$`));
});

const account = (number, remittance = null) =>
  workbookOf({
    rows: [
      ['name', 'account number', 'BIC', 'amount', 'currency', 'remittance'],
      ['Acme', number, 'CHASUS33', 1, 'USD', remittance],
    ],
  });

test.each([
  [{ value: 123456, format: '00000000' }, '00123456'],
  [{ value: 123456, format: '0000\\ 0000' }, '00123456'],
  [{ value: 123456789012345, format: '0.00E+00' }, '123456789012345'],
  [{ value: 12345678, format: '#,##0.00' }, '12345678'],
  ['1234567890123450000', '1234567890123450000'],
])('the account %j is %s', async (cell, number) => {
  expect((await read(await account(cell))).steps[0].beneficiary.accountNumber).toBe(number);
});

test.each([
  [1234567890123456],
  [1.2e25],
  ['1.23457E+11'],
  [1234.5],
  [{ value: 46154, format: 'dd-mm-yy' }],
])('the account %j is damaged', async (cell) => {
  expect(await faultsOf(await account(cell))).toMatch(/^2 account number: has been damaged/);
});

test('a remittance is what its cell shows, unless digits are lost', async () => {
  const shown = async (cell) => (await read(await account('1', cell))).steps[0].remittance;
  expect(await shown({ value: 42, format: '"INV-"0000' })).toBe('INV-0042');
  expect(await shown({ value: 2026.1, format: '0.00' })).toBe('2026.10');
  expect(await shown({ value: 2026.125, format: '0.00' })).toBe('2026.125');
  expect(await shown({ value: 46082, format: 'mmm yyyy' })).toBe('Mar 2026');
  expect(await shown({ value: 46082, format: 'm/d/yy' })).toBe('2026-03-01');
  expect(await faultsOf(await account('1', 1234567890123456))).toMatch(
    /^2 remittance: has been damaged/,
  );
});

test.each([
  [{ value: 0, formula: 'VLOOKUP(A2,H:I,2,0)' }, 'is a formula that gives zero'],
  [{ value: 0, type: 'b', formula: 'IF(H2,I2)' }, 'holds FALSE'],
])('what a formula makes of nothing, %j, is not sent as text', async (cell, cause) => {
  expect(await faultsOf(await account('1', cell))).toContain(`2 remittance: ${cause}`);
});

test('a text that is merged over two payments is a fault, and a merged header is none', async () => {
  const merged = (range, ...rows) =>
    workbookOf({
      rows: [[...HEADER, 'remittance', 'Checked'], ...rows],
      after: `<mergeCells><mergeCell ref="${range}"/></mergeCells>`,
    });
  expect(await faultsOf(await merged('E2:E3', [...row(1), 'Invoice 7'], row(2), row(3)))).toMatch(
    /^3 remittance: is merged with the cell above.*$/,
  );
  expect(await amountsOf(await merged('E2:E3', row(1), row(2)))).toEqual(['1.00', '2.00']);
  const subheader = [...Array(5).fill(null), 'by'];
  expect(await amountsOf(await merged('A1:A2', subheader, row(1)))).toEqual(['1.00']);
});

test.each(['hidden="1"', 'hidden="true"', 'ht="0"', 'ht="0.75"'])(
  'a payment in a row with %s is a fault',
  async (attribute) => {
    const file = await workbookOf({ ...sheet(1, 2, 3), rowAttributes: { 3: attribute } });
    expect(await faultsOf(file)).toMatch(/^3 null: is hidden[^\n]*$/);
  },
);

test('what is out of sight is never paid unasked', async () => {
  const column = await workbookOf({
    ...sheet(1),
    before: '<cols><col min="3" max="3" hidden="true"/></cols>',
  });
  expect(await faultsOf(column)).toMatch(/^1 amount: is a hidden column/);
  expect(await amountsOf(column, { columns: 'amount:amount' })).toEqual(['1.00']);
  const merged = await workbookOf({
    ...sheet(1, 2),
    after: '<mergeCells><mergeCell ref="C2:C3"/></mergeCells>',
  });
  expect(await faultsOf(merged)).toMatch(/^3 amount: is merged with the cell above.*$/);
  expect(await faultsOf(await workbookOf({ ...sheet(1), state: 'hidden' }))).toMatch(
    /on a hidden sheet/,
  );
});

test.each([
  ['<strike/><u/>', true],
  ['<u val="double"/>\n<strike val="true"></strike>', true],
  ['<strike val="0"/>', false],
])('a payment whose font has %j is a fault: %s', async (font, isStruck) => {
  const parts = partsOf(sheet(1, { value: 2, format: '0.0' }, 3));
  parts['xl/styles.xml'] = parts['xl/styles.xml']
    .replace('<cellXfs>', `<fonts><font/><font>\n<b/>${font}</font></fonts>$&`)
    .replace('<xf numFmtId="165"', '$& fontId="1"');
  const file = await zipOf(parts);
  if (isStruck) expect(await faultsOf(file)).toMatch(/^3 null: has text that is struck through.*$/);
  else expect(await amountsOf(file)).toEqual(['1.00', '2.00', '3.00']);
});

test.each([
  ['A3:D9', '<strike/>', /^3 null: and any below it may be struck through by conditional.*$/],
  ['F1 C4', '<strike/>', /^4 null: and any below it may be struck through/],
  ['E1:E1048576', '<strike/>', undefined],
  ['A3:D9', '<b/>', undefined],
])('a rule that gives %s the font %s when some formula holds', async (range, font, fault) => {
  const rule =
    '<cfRule type="expression" dxfId="0" priority="1"><formula>$E3="paid"</formula></cfRule>';
  const parts = partsOf({
    ...sheet(1, 2, 3),
    after: `<conditionalFormatting sqref="${range}">${rule}</conditionalFormatting>`,
  });
  parts['xl/styles.xml'] = parts['xl/styles.xml'].replace(
    '</cellXfs>',
    `$&<dxfs><dxf><font>${font}</font></dxf></dxfs>`,
  );
  const file = await zipOf(parts);
  if (fault) expect(await faultsOf(file)).toMatch(fault);
  else expect(await amountsOf(file)).toHaveLength(3);
});

test('an amount that was struck through and typed again is not read as one number', async () => {
  const withRuns = (first, properties) => {
    const parts = partsOf(sheet('5', '200'));
    const runs = `<r><rPr>${properties}<sz val="11"/></rPr><t>${first}</t></r><r><rPr><b/></rPr><t>200</t></r>`;
    parts['xl/sheet0.xml'] = parts['xl/sheet0.xml'].replace('<t>200</t>', runs);
    return zipOf(parts);
  };
  expect(await faultsOf(await withRuns('100 ', '<strike/>'))).toMatch(
    /^3 null: has text that is struck through.*$/,
  );
  expect(await amountsOf(await withRuns('100 ', '<i/>'))).toEqual(['5.00', '100200.00']);
  expect(await amountsOf(await withRuns(' ', '<strike/>'))).toEqual(['5.00', '200.00']);
});

test('rows and cells may leave out the address that follows the one before', async () => {
  const parts = partsOf({ rows: [[null, ...HEADER], [], [null, ...row(1)], [null, ...row(2)]] });
  parts['xl/sheet0.xml'] = parts['xl/sheet0.xml']
    .replace(/ r="([C-E]\d|[124])"/g, '')
    .replace('<c r="B4"', '<c/><c');
  expect(await read(await zipOf(parts))).toMatchObject({ rows: [3, 4], totals: { EUR: '3.00' } });
});

test('a sheet must be named if several have a list', async () => {
  const [notes, template] = [
    { name: 'Notes', rows: [['Read me']] },
    { ...sheet(), name: 'Template' },
  ];
  const [march, april] = [
    { ...sheet(3), name: 'März' },
    { ...sheet(4), name: 'April' },
  ];
  expect(await read(await workbookOf(notes, template, march))).toMatchObject({
    sheet: 'März',
    rows: [2],
  });
  const both = await workbookOf(notes, march, april);
  expect(await refusalOf(both)).toMatchObject({
    sheets: ['März', 'April'],
    errors: [{ option: 'sheet' }],
  });
  expect(await amountsOf(both, { sheet: 'april' })).toEqual(['4.00']);
  expect(await faultsOf(both, { sheet: 'May' })).toMatch(
    /no sheet "May".*"Notes", "März", "April"/,
  );
});

test("a total may have the noise of the workbook's own addition, and no more", async () => {
  const { rows } = sheet(...Array(1000).fill(0.1));
  const withTotal = (value) =>
    workbookOf({ rows: [...rows, [null, null, { value, formula: 'SUM(C2:C1001)' }]] });
  expect((await read(await withTotal(99.9999999999986))).totals).toEqual({ EUR: '100.00' });
  expect(await faultsOf(await withTotal(99.999))).toMatch(/^1002 amount: is taken for the total/);
});

test('a damaged or foreign file is refused, and a changed digit is noticed', async () => {
  const stored = await zipOf(partsOf(sheet(1234)), { compress: false });
  const changed = Buffer.from(stored.toString('latin1').replace('>1234<', '>9234<'), 'latin1');
  expect(await faultsOf(changed)).toMatch(/is damaged.*checksum/);
  expect(await faultsOf(stored.subarray(0, -30))).toMatch(/is damaged, or cut short/);
  expect(await faultsOf(await zipOf({ 'content.xml': '<a/>' }))).toMatch(
    /cannot be read as a workbook/,
  );
});

test('an array formula over the whole sheet is read as its saved result', async () => {
  const parts = partsOf(sheet({ value: 5, formula: '2+3' }));
  parts['xl/sheet0.xml'] = parts['xl/sheet0.xml'].replace(
    '<f>',
    '<f t="array" ref="A1:XFD1048576">',
  );
  expect(await amountsOf(await zipOf(parts))).toEqual(['5.00']);
});

test('how a name is pronounced is no part of it', async () => {
  const parts = partsOf(sheet(1));
  parts['xl/sheet0.xml'] = parts['xl/sheet0.xml'].replace(
    'Acme</t>',
    '$&<rPh sb="0" eb="4"><t>アクメ</t></rPh>',
  );
  expect((await read(await zipOf(parts))).steps[0].beneficiary.name).toBe('Acme');
});

test('the links to sheets may have any prefix', async () => {
  const parts = partsOf(sheet(1));
  parts['xl/workbook.xml'] = parts['xl/workbook.xml'].replace(':r=', ':ns=').replace(' r:', ' ns:');
  expect(await amountsOf(await zipOf(parts))).toEqual(['1.00']);
});

test('a shared text keeps the spaces between its runs, and loses its escapes', async () => {
  const parts = partsOf({ rows: [HEADER, [{ value: 0, type: 's' }, DE, 1, 'EUR']] });
  const runs = ['Acme', ' ', 'A_x0026_B'].map((text) => `<r><t>${text}</t></r>`);
  parts['xl/texts.xml'] = `<sst><si>${runs.join('\n')}</si></sst>`;
  parts['xl/_rels/workbook.xml.rels'] = parts['xl/_rels/workbook.xml.rels'].replace(
    '</',
    '<Relationship Id="t" Type="x/sharedStrings" Target="/xl/texts.xml"/></',
  );
  expect((await read(await zipOf(parts))).steps[0].beneficiary.name).toBe('Acme A&B');
});

test.each([
  [14, /is a date/],
  [44, /shown in \$/],
])('an amount in the built-in format %i is a fault', async (id, fault) => {
  const parts = partsOf(sheet(5));
  parts['xl/styles.xml'] = parts['xl/styles.xml'].replace(
    '<xf numFmtId="164"',
    `<xf numFmtId="${id}"`,
  );
  expect(await faultsOf(await zipOf(parts))).toMatch(fault);
});

test('a striking rule that is saved as an extension counts too', async () => {
  const rule =
    '<cfRule type="expression"><dxf><font><strike/></font></dxf></cfRule><sqref>A3:D3</sqref>';
  const after = `<extLst><ext><conditionalFormattings><conditionalFormatting>${rule}</conditionalFormatting></conditionalFormattings></ext></extLst>`;
  expect(await faultsOf(await workbookOf({ ...sheet(1, 2), after }))).toMatch(
    /^3 null: and any below/,
  );
});

test('a workbook as LibreOffice saves it', async () => {
  const file = readFileSync(new URL('libreoffice.xlsx', import.meta.url));
  expect(await read(file, { sheet: 'Lieferanten', asset: 'EUR' })).toMatchObject({
    rows: [4, 5, 7],
    totals: { EUR: '3254.46' },
    ignoredColumns: ['Netto', 'Fällig'],
    steps: [
      {
        amount: '1234.56',
        beneficiary: { name: 'Müller & Söhne', address: { postCode: '01067' } },
      },
      { amount: '2000.00' },
      { amount: '19.90' },
    ],
  });
  expect(await faultsOf(file, { sheet: 'Gefiltert', asset: 'EUR' })).toMatch(
    /^3 null: is hidden.*\n4 Betrag: holds the error #DIV\/0!\n5 Betrag: is shown in \$.*$/,
  );
});
