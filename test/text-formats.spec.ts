import { describe, expect, test } from 'vitest';
import { UnreadableMessage } from '../dist/src/banking/formats/bank-report.js';
import { readBankMessage } from '../dist/src/banking/formats/read-bank-message.js';
import { randomStream } from './support/random.ts';
import { bai2, mt940 } from './support/text-statements.ts';

const BANK = { IBAN: 'DE02120300000000202051' };
const ID = '0123456789ABCDEF0123456789ABCDEF';
const ENTRIES = [
  {
    amount: -120.5,
    ref: 'B1',
    id: ID,
    party: 'Müller GmbH',
    text: 'Rechnung 4711, Lieferung/März',
  },
  { amount: 120.5, ref: 'B2', id: ID, isReturn: true },
  { amount: 7, ref: 'B3', text: 'Zinsen' },
];
const FILES = { MT940: mt940(BANK, 2, -100, ENTRIES), BAI2: bai2(BANK, 2, -100, ENTRIES) };

function read(file) {
  return readBankMessage(Buffer.from(file))[0].accounts.map(({ number, statement, entries }) => ({
    number,
    opening: statement.opening,
    closing: statement.closing,
    paging: statement.paging,
    lines: entries.pieces
      .flatMap((piece) => JSON.parse(String(piece)))
      .map(({ booked, items: [{ kind, isReversal }] }) => ({ ...booked, kind, isReversal })),
  }));
}

const withBookings = (...lines) =>
  read(
    [
      ':20:X',
      ':25:12030000/202051',
      ':28:0',
      ':60F:C261230EUR0,',
      ...lines,
      ':62F:C270102EUR0,',
    ].join('\n'),
  )[0].lines;

describe.each(Object.entries(FILES))('%s', (_name, file) => {
  test('gives its balances, and each line with its id and kind', () => {
    expect(read(file)).toMatchObject([
      {
        number: BANK.IBAN,
        opening: '-10000',
        closing: '-9300',
        lines: [
          {
            units: '-12050',
            day: '2026-03-02',
            reference: 'B1',
            endToEndId: ID,
            kind: 'debit',
            text: ENTRIES[0].text,
          },
          { units: '12050', endToEndId: ID, kind: 'return' },
          { units: '700', kind: 'unclear', text: 'Zinsen' },
        ],
      },
    ]);
  });

  test.each(
    Object.entries({
      'line feeds': (text) => text.replaceAll('\r\n', '\n'),
      'carriage returns': (text) => text.replaceAll('\r\n', '\r'),
      'empty lines': (text) => `\r\n${text.replaceAll('\r\n', '\r\n\r\n')}\r\n\x1a`,
      'a BOM': (text) => `\uFEFF${text}`,
      'Latin-1': (text) => Buffer.from(text, 'latin1'),
      'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    }),
  )('reads the same with %s', (_how, save) => expect(read(save(file))).toEqual(read(file)));

  test('is refused wherever it is cut before its closing record', () => {
    const lines = file.split('\r\n');
    const last = lines.findLastIndex((line) => /^(:62F|99,)/.test(line));
    for (let count = 1; count <= last; count++)
      expect(() => read(lines.slice(0, count).join('\n')), `${count} lines`).toThrow(
        UnreadableMessage,
      );
  });

  test('any damage gives a statement or a named refusal', () => {
    const { below, pick } = randomStream(1, 'damage');
    const outcomes = new Set();
    for (let round = 0; round < 3000; round++) {
      let bytes = Buffer.from(file);
      for (let count = 1 + below(4); count > 0; count--) {
        const [at, from] = [below(bytes.length + 1), below(file.length)];
        const put = pick([
          '',
          ',',
          '/',
          '\n',
          ':61:',
          '88,',
          '?2',
          '9'.repeat(40),
          file.slice(from, from + 60),
          [below(256)],
        ]);
        bytes = Buffer.concat([
          bytes.subarray(0, at),
          Buffer.from(put),
          bytes.subarray(at + below(6)),
        ]);
      }
      try {
        for (const { units, day } of read(bytes).flatMap(({ lines }) => lines))
          expect(`${units} ${new Date(day).toJSON()}`).toMatch(new RegExp(`^-?\\d+ ${day}T`));
        outcomes.add('read');
      } catch (error) {
        if (!(error instanceof UnreadableMessage)) throw error;
        outcomes.add('refused');
      }
    }
    expect([...outcomes].sort()).toEqual(['read', 'refused']);
  });
});

describe('MT940', () => {
  test.each([
    [':61:2612311231C500NTRFNONREF', { units: '50000', day: '2026-12-31' }],
    [':61:2612310102DR0,5NTRFNONREF', { units: '-50', day: '2027-01-02', valueDate: '2026-12-31' }],
    [':61:2701021231RC3,NTRFNONREF', { units: '-300', day: '2026-12-31', isReversal: true }],
    [':61:261231    RD3,NTRFNONREF', { units: '300', day: '2026-12-31', kind: 'return' }],
    [':61:270230D1,NCHGNONREF', { valueDate: '2027-02-28', kind: 'other' }],
    [':61:000000D1,NTRFNONREF', { units: '-100', day: '2027-01-02' }],
  ])('%s', (line, expected) => expect(withBookings(line)).toMatchObject([expected]));

  test('the Dutch form gives the id, the party and a return, across a wrap', () => {
    expect(
      withBookings(
        ':61:261231C5,NTRFEREF',
        ':86:/RTRN/AC04//EREF/ABC',
        '123//CNTP/NL91ABNA0417164300/ABNANL2A/Jansen BV///REMI/USTD//Factuur 7/',
      ),
    ).toMatchObject([
      {
        kind: 'return',
        reason: 'AC04',
        endToEndId: 'ABC123',
        counterparty: 'Jansen BV',
        counterpartyAccount: 'NL91ABNA0417164300',
      },
    ]);
  });

  test('a wrapped line that looks like a field stays text', () => {
    expect(
      withBookings(':61:261231D5,NTRFNONREF', ':86:Card payment at', ':20:15 Uhr'),
    ).toMatchObject([{ text: 'Card payment at :20:15 Uhr' }]);
  });

  test('a refusal names the field and its line', () => {
    expect(() => withBookings(':61:261231X5,NTRF')).toThrow(/:61: in line 5 is "261231X5,NTRF"/);
    expect(() => withBookings(':61:261231D5,123NTRF')).toThrow(/no exact amount/);
  });
});

describe('BAI2', () => {
  const withRecords = (total, ...records) =>
    read(
      [
        '01,B,U,261231,0800,1,,,2/',
        '02,U,B,1,261231,,USD,2/',
        '03,123,USD/',
        ...records,
        `49,${total},3/`,
        `98,${total},1,5/`,
        `99,${total},1,7/`,
      ].join('\n'),
    )[0].lines;

  test('funds types add fields, and a record goes on in an 88', () => {
    expect(
      withRecords(
        600,
        '16,165,100,S,50,25,25,R1,,One, with/slash',
        '16,455,200,V,270102,,R2/',
        '88,C2,Two',
        '16,165,300,D,2,0,100,1,200,R3,,Three',
      ),
    ).toMatchObject([
      { units: '100', reference: 'R1', text: 'One, with/slash' },
      { units: '-200', reference: 'R2', endToEndId: 'C2', valueDate: '2027-01-02', text: 'Two' },
      { units: '300', reference: 'R3', text: 'Three' },
    ]);
  });

  test('an interim group gives only the accounts that have a closing balance', () => {
    const group = (modifier, balance, total) => [
      `02,U,B,1,261231,,USD,${modifier}/`,
      `03,123,USD${balance}/`,
      '16,165,100,Z,,,',
      `49,${total},3/`,
      `98,${total},1,5/`,
    ];
    const file = (total, ...groups) =>
      ['01,B,U,261231,0800,1,,,2/', ...groups.flat(), `99,${total},1,7/`].join('\n');
    expect(() => read(file(100, group(3, '', 100)))).toThrow('interim BAI2');
    expect(read(file(200, group(1, '', 100), group(2, '', 100)))).toHaveLength(1);
    expect(read(file(105, group(3, ',015,5,,', 105)))).toHaveLength(1);
  });

  test('a control total that does not hold is refused with its record', () => {
    expect(() => withRecords(101, '16,165,100,Z,,,')).toThrow(
      /record 49 in line 5 has the control total 101/,
    );
  });
});

test('an MT940 whose lines are padded with spaces reads the same', () => {
  const lines = ['166?20EREF+0123456789ABCDEF', '0123456789?21ABCDEF'];
  const file = FILES.MT940.replace(/:86:[^]*?\r\n(?=:6)/, `:86:${lines.join('\r\n')}\r\n`);
  expect(JSON.stringify(read(file))).toContain(ID);
  expect(read(file.replace(/.+/g, (line) => line.padEnd(80)))).toEqual(read(file));
});
