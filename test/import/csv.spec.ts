import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { DE, NL, amountsOf, faultsOf, read, refusalOf } from './support.ts';

const HEADER = 'name;IBAN;amount;currency';
const row = (amount, currency = 'EUR', name = 'Acme') => `${name};${DE};${amount};${currency}`;
const list = (...amounts) => [HEADER, ...amounts.map((amount) => row(amount))];

describe('amounts', () => {
  test.each([
    ['1.234,56', '1234.56'],
    ['1,234.56', '1234.56'],
    ['1 234,56 €', '1234.56'],
    ['1\u202f234,56\u00a0EUR', '1234.56'],
    ["1'234.56", '1234.56'],
    ['1’234', '1234.00'],
    ['1.234.567', '1234567.00'],
    ['1,23,456.78', '123456.78'],
    ['€.50', '0.50'],
    ['100,-', '100.00'],
    ['+ 5 euro', '5.00'],
    ["'12.5", '12.50'],
    ['１２.５', '12.50'],
    ['Fr.50', '50.00', 'CHF'],
    ["Fr. 1'200.–", '1200.00', 'CHF'],
    ['0,123', '0.123', 'KWD'],
    ['$5 CAD', '5.00', 'CAD'],
  ])('%s is %s', async (written, amount, currency = 'EUR') => {
    expect(await amountsOf([HEADER, row(written, currency)])).toEqual([amount]);
  });

  test.each([
    [['0', '0,00', '-5', '−5', '5-', '(5.00)', '€ -5', '-€5', '5,00 €-'], 'more than zero'],
    [
      ['10k', '5 CR', '1 2', '12,34,56', '1.234,567.8', '5%', '12.', 'EUR.50', '-', '10²'],
      'not an amount',
    ],
    [['01.03.2026', '5 / 10', '1.2345,6', '=5+5'], 'not an amount'],
    [['1.234', '1,234', '1.000'], 'ambiguous.*decimal=comma'],
    [['1.23E+06'], 'scientific'],
    [['10.0049', '0.001'], 'more decimals'],
    [['$5', '5 USD', '5 ₿'], "row's currency is EUR"],
    [['#WERT!', '#N/A', '####'], 'holds the error'],
    [['1000000000000'], 'less than 10\\^12'],
    [[''], 'required'],
  ])('%j: %s', async (amounts, cause) => {
    for (const amount of amounts) {
      expect(await faultsOf(list(amount)), amount).toMatch(new RegExp(`^2 amount: .*${cause}.*$`));
    }
  });

  test('any other amount of the file, even its total, settles what 1.234 is', async () => {
    expect(await amountsOf(list('1.234', '5,5'))).toEqual(['1234.00', '5.50']);
    expect(await amountsOf([...list('1.234'), 'Summe;;1.234,00'])).toEqual(['1234.00']);
    expect(await amountsOf([HEADER, row('1.234', 'KWD'), row('5.5')])).toEqual(['1.234', '5.50']);
    expect(await amountsOf(list('1,234'), { decimal: 'Point' })).toEqual(['1234.00']);
    expect(await faultsOf(list('1.234', '1 000', '7'))).toMatch(/^2 amount: is ambiguous[^\n]*$/);
  });

  test('both marks are a fault of the odd one out, whatever ?decimal says', async () => {
    expect(await faultsOf(list('1,50', '2.50', '3.50'))).toMatch(
      /^2 amount: .*row 3 has a decimal point.*$/,
    );
    expect(await faultsOf(list('12.50'), { decimal: 'comma' })).toMatch(
      /^2 amount: .*decimal point/,
    );
  });

  test('an amount in any style is read as itself or refused, never as another', async () => {
    const style = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'nl-NL', 'en-IN', 'es-ES');
    const cents = fc.oneof(
      fc.integer({ min: 1, max: 2e9 }),
      fc.integer({ min: 1, max: 9999 }).map((n) => n * 100),
    );
    const property = fc.asyncProperty(
      style,
      fc.array(cents, { minLength: 1, maxLength: 3 }),
      fc.boolean(),
      async (locale, all, hasSign) => {
        const options = {
          minimumFractionDigits: 0,
          ...(hasSign && { style: 'currency', currency: 'EUR' }),
        };
        const file = list(...all.map((each) => (each / 100).toLocaleString(locale, options)));
        const outcome = await amountsOf(file).catch((error) => error);
        if (outcome instanceof Error) expect(outcome.message).toContain('is ambiguous');
        else expect(outcome).toEqual(all.map((each) => (each / 100).toFixed(2)));
      },
    );
    await fc.assert(property, { seed: 12, numRuns: 200 });
  });
});

describe('how the file was saved', () => {
  const CELLS = [
    ['name', 'BIC', 'IBAN', 'amount', 'currency'],
    ['Straße & Söhne', '', DE, '10.50 €', 'EUR'],
  ];
  const text = (delimiter, end = '\n') =>
    CELLS.map((cells) => cells.join(delimiter) + end).join('');
  const STEP = {
    type: 'pay',
    asset: 'EUR',
    amount: '10.50',
    beneficiary: { name: CELLS[1][0], IBAN: DE },
  };

  test.each([
    ['commas and spaces', text(', ')],
    ['spaces around quoted cells', text('" ; "', '" \n"').replace(/^([^]*)"$/, '"$1')],
    ['tabs and CR', text('\t', '\r')],
    ['a sep line, which has no number', `\ufeffsep=|\r\n${text('|', '\r\n')}`],
    ['a delimiter after each row', text(';', ';\n')],
    ['no-break spaces', text(';').replaceAll(' ', '\u00a0')],
    ['a million empty rows', text(';') + ';;;;\n'.repeat(1_000_000)],
    ['Windows-1252', iconv.encode(text(';'), 'windows-1252')],
    ['UTF-16', iconv.encode(text('\t'), 'utf-16')],
    ['UTF-16BE with no mark', iconv.encode(text('\t'), 'utf-16be')],
  ])('%s', async (_name, file) => {
    expect(await read(file)).toEqual(expect.objectContaining({ steps: [STEP], rows: [2] }));
  });

  test('the encoding is told from the whole file, or from ?encoding=', async () => {
    const late = `${HEADER};note\n${row(1)};${'x'.repeat(300_000)}\n${row(2, 'EUR', 'Müller')}`;
    for (const encoding of ['utf-8', 'windows-1252']) {
      expect((await read(iconv.encode(late, encoding))).steps[1].beneficiary.name).toBe('Müller');
    }
    const polish = iconv.encode(`${HEADER}\n${row(1, 'EUR', 'Łódź')}`, 'iso-8859-2');
    expect((await read(polish, { encoding: 'ISO-8859-2' })).steps[0].beneficiary.name).toBe('Łódź');
    expect(await faultsOf(polish, { encoding: 'utf-8' })).toMatch(/^2 name: has a garbled/);
    expect(await faultsOf(Buffer.concat([Buffer.from('\uFEFF'), polish]))).toMatch(
      /^2 name: has a garbled/,
    );
    const cutShort = Buffer.from(`${HEADER};note\n${row(1, 'EUR', 'Paweł')};ü`).subarray(0, -1);
    expect((await read(cutShort)).steps[0].beneficiary.name).toBe('Paweł');
    expect(await faultsOf(polish, { encoding: 'klingon' })).toMatch(/cannot be read as "klingon"/);
    expect(await faultsOf([HEADER, row(1, 'EUR', 'MÃ¼ller')])).toMatch(/^2 name: has a garbled/);
  });

  test.each(['BMW', 'OTTO GmbH', 'MZ Bau', 'ID3', 'PAR1'])(
    'a title that starts with %s is text',
    async (title) => {
      for (const encoding of ['utf-8', 'windows-1252']) {
        const file = iconv.encode([title, HEADER, row(1, 'EUR', 'Müller')].join('\n'), encoding);
        expect((await read(file)).steps[0].beneficiary.name).toBe('Müller');
      }
    },
  );

  test('the delimiter is that of the header, however far down it is', async () => {
    const titles = Array(20).fill('Name, town, country');
    expect((await read([...titles, HEADER, row('1,50')])).totals).toEqual({ EUR: '1.50' });
  });

  test('rows are numbered as a spreadsheet would, past titles, gaps and repeats', async () => {
    const page = ['Run 12, March, final', `Debit account;${NL}`, '', `${HEADER};note`];
    const file = [
      ...page,
      `${row(1)};"two\nlines"`,
      ';;;EUR',
      ...page,
      row(2, 'EUR', 'The "Best" Ltd'),
    ];
    expect(await read(file)).toMatchObject({
      rows: [5, 11],
      steps: [{ amount: '1.00' }, { beneficiary: { name: 'The "Best" Ltd' } }],
      ignoredColumns: ['note'],
    });
  });

  test.each([
    ['', /is empty/],
    [HEADER, /no payments/],
    [[HEADER, ';'.repeat(500_000), row(1)], /a line of 500,000/],
    [[HEADER, ';;;\n'.repeat(50_000), row(1)], /far more rows/],
    [row(1), /no header/],
    [Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), /neither CSV text nor an xlsx/],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /xls workbook, or has a password/],
    [list(...Array(1001).fill(1)), /more than 1,000 payments/],
    [list(...Array(5000).fill(1)), /more than 1,000 payments/],
  ])('file %# is refused as a whole', async (file, cause) => {
    expect(await faultsOf(file)).toMatch(new RegExp(`^null null: .*${cause.source}`));
  });
});

describe('headers', () => {
  test.each([
    'Payee;Account No.;Amount (EUR);Ccy;Reference',
    'BEGUENSTIGTER;Kontonummer;Betrag in €;Währung;Verwendungszweck',
    'Nom du bénéficiaire;N° de compte;Montant;Devise;Libellé',
    'Naam;Rekeningnummer;Bedrag;Valuta;Omschrijving',
  ])('%s', async (header) => {
    const { steps, columns } = await read([header, `${row(1)};Invoice 1`]);
    expect(steps).toEqual([
      {
        type: 'pay',
        asset: 'EUR',
        amount: '1.00',
        beneficiary: { name: 'Acme', IBAN: DE },
        remittance: 'Invoice 1',
      },
    ]);
    expect(Object.values(columns).toSorted()).toEqual(header.split(';').toSorted());
  });

  test('unknown ones are given back, and can be named', async () => {
    const file = ['Liste', 'Wer;Wohin;Brutto;Netto, fällig: jetzt', `Acme;${DE};119;100`];
    expect((await refusalOf(file)).headers).toEqual(file[1].split(';'));
    const columns = 'amount:netto, fällig: jetzt, Name:Wer,iban:Wohin';
    expect(await read(file, { columns, asset: 'eur' })).toMatchObject({
      totals: { EUR: '100.00' },
      ignoredColumns: ['Brutto'],
    });
    expect(await faultsOf(list(1), { columns: 'amount:Netto' })).toMatch(
      /^1 amount: .*no column has/,
    );
    expect(await faultsOf(list(1), { columns: 'name:IBAN,IBAN:IBAN' })).toMatch(/cannot be both/);
    for (const bad of ['cost:Netto', 'amount', 'name:a,name:b']) {
      expect((await refusalOf(file, { columns: bad })).errors[0].path).toBe('columns');
    }
  });

  test('two that could be one field need a choice', async () => {
    const file = [`${HEADER};VAT;Total`, `${row(100)};19;119`];
    expect(await faultsOf(file)).toMatch(/^1 amount: and "Total" could each be the amount/);
    expect(await amountsOf(file, { columns: 'amount:Total' })).toEqual(['119.00']);
  });

  test('a value date, a ledger account and a one-line address are not taken for fields', async () => {
    const file = [`${HEADER};Valuta;Konto;Adresse`, `${row(1)};01.03.2026;4400;Weg 1, Bonn`];
    expect((await read(file)).ignoredColumns).toEqual(['Valuta', 'Konto', 'Adresse']);
  });

  test("a supplier's number is not taken for its name", async () => {
    const numbered = ['Kreditor;IBAN;amount;currency', `70012;${DE};1;EUR`];
    expect(await faultsOf(numbered)).toMatch(/^1 name: has no column.*$/);
    expect(await amountsOf(numbered, { columns: 'name:Kreditor' })).toEqual(['1.00']);
    expect(await read([`${HEADER};Kreditor`, `${row(1)};70012`])).toMatchObject({
      steps: [{ beneficiary: { name: 'Acme' } }],
      ignoredColumns: ['Kreditor'],
    });
  });

  test('?asset= never overrules what the file says', async () => {
    const asset = 'EUR';
    expect(await faultsOf(['name;IBAN;amount', `A;${DE};1 €`])).toMatch(/^1 currency: .*\?asset=/);
    expect((await read([HEADER, row(1, 'USD')], { asset })).totals).toEqual({ USD: '1.00' });
    expect(await faultsOf([HEADER, row(1, 'USD'), row(1, '')], { asset })).toBe(
      '3 currency: is required',
    );
    expect(await faultsOf(['name;IBAN;amount_usd', `A;${DE};1`], { asset })).toMatch(
      /^2 amount_usd: .*usd/,
    );
    const named = { asset, columns: 'amount:USD net' };
    expect(await faultsOf(['name;IBAN;USD net', `A;${DE};1`], named)).toMatch(
      /^2 USD net: is shown in USD/,
    );
    const unknown = ['name;IBAN;amount;Moneda', row(1, 'USD')];
    expect(await faultsOf(unknown, { asset })).toMatch(/may be in "Moneda"/);
    expect((await read(unknown, { asset, columns: 'currency:' })).totals).toEqual({ EUR: '1.00' });
  });
});

describe('rows', () => {
  const COMMAS = 'name,IBAN,currency,amount,remittance';
  test.each([
    ['a cell past the header', [HEADER, `${row(1)};do not pay`], /^2 null: has more cells/],
    ['a cell under no header', [`${HEADER};`, `${row(1)};50`], /^2 null: has more cells/],
    ['12,50 before an empty cell', [COMMAS, `A,${DE},EUR,12,50,`], /^2 null: .*12,50 in two/],
    ['1,234.56 before a missing cell', [COMMAS, `A,${DE},EUR,1,234.56`], /^2 null: .*in two/],
    ['12,50 among short rows', [COMMAS, `A,${DE},EUR,12,50`, `B,${DE},EUR,7`], /^2 null: .*in two/],
    [
      'a cut remittance',
      [`${COMMAS},note`, `A,${DE},EUR,1.5,No 1, 2,`, `B,${DE},EUR,7,,`],
      /^2 null: has more/,
    ],
    [
      '1,234.56 before an ignored column',
      ['name,IBAN,currency,amount,note', `A,${DE},EUR,1,234.56 €`],
      /^2 null: .*in two/,
    ],
    [
      '12,50 among amounts with decimals',
      [COMMAS, `A,${DE},EUR,10.50,x`, `B,${DE},EUR,12,50`],
      /^3 null: .*in two/,
    ],
    [
      'a line in an ignored cell',
      [`No;${HEADER}`, `1;${row(1)}`, `2,B,${DE},2,EUR`],
      /^3 null: .*in one cell/,
    ],
    [
      'a line below the total',
      [...list(1), 'Total;;1', `B,${DE},2,EUR`],
      /^4 null: .*in one cell/m,
    ],
    [
      'a subtotal with an account',
      [...list(1), row(1, 'EUR', 'Subtotal'), row(2)],
      /^3 null: is named like a total/,
    ],
    ['a line break', [HEADER, row(1, 'EUR', '"Acme\nLtd"')], /^2 name: has a line break/],
    ['an error value', [`${HEADER};memo`, `${row(1)};#NV`], /^2 memo: holds the error #NV/],
    ['an open quotation', [HEADER, row(1), `"${row(2)}`, row(3)], /^3 null: opens a quotation/],
    ['two stray quotations', [`${HEADER};note`, `${row(1)};"`, `${row(2)};"`], /^2 null: .*stray/],
    ['a payment above the header', [row(1), HEADER, row(2)], /^1 null: .*above the header/],
    ['a second table', [...list(1), 'name;IBAN;currency;amount'], /^3 null: .*another table/],
    ['a subtotal', [...list(1), 'Total;;1;EUR', row(2)], /^3 null: has no account/],
    [
      'a sort code short of its zero',
      ['name;account;sort code;amount;ccy', 'A;31926819;40004;1;GBP'],
      /^2 sort code: .*leading zeros/,
    ],
    [
      'a reference beside a remittance',
      [`${HEADER};memo;QR-Referenz`, `${row(1)};x;RF18539007547034`],
      /^2 QR-Referenz: must be left out/,
    ],
    ['a country alone', [`${HEADER};Land`, `${row(1)};DE`], /^2 town: .*\?columns=country:$/],
  ])('%s is a fault', async (_name, file, fault) => {
    expect(await faultsOf(file)).toMatch(fault);
  });

  test('a whole amount beside two digits is a fault, and one beside an amount is not', async () => {
    expect(await faultsOf([COMMAS, `A,${DE},EUR,12,50`])).toMatch(/12,50 in two cells/);
    const taxed = [
      'name,IBAN,currency,amount,VAT',
      `A,${DE},EUR,10.5,2.1`,
      `B,${DE},EUR,600.00,120.00`,
    ];
    expect(await amountsOf(taxed)).toEqual(['10.50', '600.00']);
  });

  test('every fault is listed, under the header that the file uses', async () => {
    const { errors, headers } = await refusalOf([
      'Naam;IBAN;Bedrag;Munt',
      `;${DE}1;0;EUR`,
      row(1, 'BTC'),
    ]);
    expect(errors.map(({ row, column }) => `${row} ${column}`).toSorted()).toEqual([
      '2 Bedrag',
      '2 IBAN',
      '2 Naam',
      '3 Munt',
    ]);
    expect(headers).toEqual(['Naam', 'IBAN', 'Bedrag', 'Munt']);
  });

  const byNumber = (number) => [
    'name;account number;BIC;amount;currency',
    `A;${number};CHASUS33;1;USD`,
  ];
  test.each(['1.23457E+11', '1,23457E+11', '1234567890123450000', '12345678.0'])(
    '%s is a damaged account',
    async (number) => {
      expect(await faultsOf(byNumber(number))).toMatch(
        /^2 account number: .*damaged by the spreadsheet.*$/,
      );
    },
  );

  test('an account number keeps its zeros, and an IBAN among them is checked as one', async () => {
    for (const [given, kept] of [
      ['="00123"', '00123'],
      ["'00123", '00123'],
      ['123456789012345678', '123456789012345678'],
    ]) {
      expect((await read(byNumber(given))).steps[0].beneficiary.accountNumber).toBe(kept);
    }
    expect(await faultsOf(byNumber(DE.replace('89', '98')))).toMatch(
      /^2 account number: is not a valid IBAN/,
    );
  });
});

describe('totals', () => {
  const MIXED = [HEADER, row(10), row(20), row(5, 'USD')];
  test.each([
    [[...list(10, 20), ';;30']],
    [[...list(10, 20), 'Total général (2 virements) :;;30,00 €']],
    [[...list(10, 20), ';Totaal;30;', 'Approved by the treasurer']],
    [[...MIXED, 'Total EUR;;30', 'Total;;5;USD']],
    [[...MIXED, 'Sum;;35']],
  ])('%j pays all but its totals', async (file) => {
    expect(await amountsOf(file)).toEqual([
      '10.00',
      '20.00',
      ...(file[3] === MIXED[3] ? ['5.00'] : []),
    ]);
  });

  test.each([
    [[...list(10, 20), 'Total;;30.01'], /^4 amount: .*30.01, but the payments add up to EUR 30.00/],
    [[...list(10, 20), ';;5'], /^4 amount: is taken for the total/],
    [[...list(10, 20), 'Total;;30;USD'], /^4 amount: .*USD 30/],
    [[...list(10, 20), 'Total;;-30'], /^4 amount: /],
    [[...MIXED, 'Total;;35;EUR'], /^5 amount: /],
    [[...list(10), 'Total Energies;;10;EUR'], /^3 IBAN: is required/],
    [[`${HEADER};memo`, row(10), ';;10;EUR;Invoice 2'], /^3 .*is required/],
    [[...list(10, 20), row(30, 'EUR', 'Total')], /^4 null: is named like a total/],
    [[...list(10, 'x'), 'Total;;30'], /^3 amount: is not an amount[^\n]*$/],
  ])('%j is a fault', async (file, fault) => {
    expect(await faultsOf(file)).toMatch(fault);
  });

  test('a payee called Total is paid', async () => {
    expect(await amountsOf([...list(10), `Total;${NL};10;EUR`])).toEqual(['10.00', '10.00']);
  });
});

test('a total row is not paid to the sum of the account numbers', async () => {
  const endingIn = (line) => [
    'name,sort code,account number,amount,currency',
    'Acme,200000,11111111,10,GBP',
    'Beta,400000,22222222,20,GBP',
    line,
  ];
  expect(await faultsOf(endingIn('Total,600000,33333333,30,GBP'))).toMatch(
    /^4 null: is named like a total and equals the sum.*$/,
  );
  expect(await amountsOf(endingIn('Total,600000,33333333,31,GBP'))).toHaveLength(3);
  expect(await amountsOf(endingIn('Gamma,600000,33333333,30,GBP'))).toHaveLength(3);
});
