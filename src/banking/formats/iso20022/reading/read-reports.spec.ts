import { readFileSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PUBLIC_DATA, requirePublicData } from '../../../../../test/support/public-data.ts';
import { exactMoney } from '../../bank-report.js';
import { readBankMessage } from '../../read-bank-message.js';

const unpacked = ({ pieces }) => pieces.flatMap((piece) => JSON.parse(String(piece)));
const itemsOf = ({ items, accounts }) => [
  ...unpacked(items),
  ...accounts.flatMap(({ entries }) => unpacked(entries).flatMap((entry) => entry.items)),
];
const itemsIn = (xml) => readBankMessage(Buffer.from(xml)).flatMap(itemsOf);
const brief = ({ kind, endToEndId, status, reasons, amount }) =>
  [kind, endToEndId, status, reasons[0]?.code, amount?.currency, amount?.value]
    .filter(Boolean)
    .join(' ');

describe('public samples', () => {
  const usd = (kind, id = '', reason = '') =>
    `${kind} ${id} BOOK ${reason} USD 10.00`.replace(/ +/g, ' ');
  test.for([
    ['01', 'pain.002', 'XML990920150810101909283', ['status RJCT DU01']],
    [
      '03',
      'pain.002',
      'abcdefg0123456789',
      ['sanity-10-1-12-1-21', 'example01234567', 'example012345678'].map(
        (id) => `status ${id} RJCT NARR`,
      ),
    ],
    ['04', 'pain.002', '1036XXX', ['status GSDGFKfLURaHb ACCP NARR USD 10.00']],
    ['05', 'pain.002', '13991356', ['status ACTC']],
    ['07', 'pain.002', 'RNDPS/84d00d3f3450d895dbf0ff', ['status PDNG']],
    ['10', 'pacs.002', '20230604021150706Sc01Step4AMsgId', ['status Scenario01EtoEId001 ACSC']],
    ['12', 'pacs.004', '20250310B1QDRCQR000433', ['return Scenario03EtoEId001 FOCR USD 446915.78']],
    ['13', 'pacs.004', 'P004-20260413-3390', ['return E2E-04124421 AC04 GBP 125000']],
    [
      '14',
      'camt.053',
      '235549650',
      [
        usd('return', 'GSGWGDNCTAHQM8'),
        usd('debit'),
        usd('unclear', '20230928LTERMID2000003'),
        usd('unclear'),
        usd('unclear', 'GTOS4BN19D124XV'),
        usd('unclear', 'SBD91894_20230831_0011'),
        usd('debit', 'D2M0Y6P0D3Q0M3Z2S5T3F0X0S7G3S7V8L0S'),
        usd('debit', 'GSIISSUKTI8QBQER05IK'),
        usd('return', 'GSWDEZOJDF'),
        usd('unclear'),
        usd('unclear', '021000020000017'),
        usd('return', 'GSKWTHM25VCGE5', 'R02'),
        usd('unclear', '20230928LTERMID2000002'),
        usd('debit'),
        'debit 5741412 BOOK EUR 29.06',
      ],
    ],
  ])('%s is read to what it holds', ([number, type, messageId, expected], context) => {
    requirePublicData(context);
    const folder = `${PUBLIC_DATA}/iso20022/samples/`;
    const [report] = readBankMessage(
      readFileSync(folder + readdirSync(folder).find((name) => name.startsWith(number))),
    );
    expect(report).toMatchObject({ type, messageId });
    expect(
      itemsOf(report)
        .filter(({ isSummary }) => !isSummary)
        .map(brief),
    ).toEqual(expected);
  });
});

describe('a report as banks and people save it', () => {
  const body = `<CstmrPmtStsRpt><OrgnlPmtInfAndSts><TxInfAndSts><OrgnlEndToEndId>000123-é</OrgnlEndToEndId>
    <TxSts>RJCT</TxSts><StsRsnInf><Rsn><Cd>AC04</Cd></Rsn></StsRsnInf></TxInfAndSts></OrgnlPmtInfAndSts></CstmrPmtStsRpt>`;
  const declared = (encoding) =>
    `<?xml version="1.0" encoding="${encoding}"?><Document>${body}</Document>`;
  test.each(
    Object.entries({
      'a BOM, a blank line and CRLF': `\uFEFF\r\n${declared('UTF-8').replaceAll('\n', '\r\n')}`,
      'Latin-1': Buffer.from(declared('ISO-8859-1'), 'latin1'),
      'UTF-16': Buffer.from(`\uFEFF${declared('UTF-16')}`, 'utf16le'),
      'an undeclared prefix': body.replace(/<(\/?)/g, '<$1ns2:'),
      'an envelope': `<Envelope><AppHdr><MsgDefIdr>pain.002</MsgDefIdr></AppHdr><Body><Document>${body}</Document></Body></Envelope>`,
      'padding, CDATA and lower-case codes': body
        .replace('RJCT', '\n <![CDATA[rjct]]> ')
        .replace('AC04', ' ac<!-- c -->04'),
      'the names of version 2': body
        .replaceAll('CstmrPmtStsRpt', 'pain.002.001.02')
        .replace(/<\/?OrgnlPmtInfAndSts>/g, '')
        .replace(/(<\/?)Rsn>/g, '$1StsRsn>'),
    }),
  )('with %s reads the same', (_name, xml) => {
    expect(itemsIn(xml).map(brief)).toEqual(['status 000123-é RJCT AC04']);
  });

  test('every document in an envelope is read', () => {
    expect(itemsIn(`<Batch>${body}${body}</Batch>`)).toHaveLength(2);
  });
});

describe('statement lines', () => {
  const eur = (value) => `<Amt Ccy="EUR">${value}</Amt>`;
  const transaction = (id, content = '') =>
    `<TxDtls><Refs><EndToEndId>${id}</EndToEndId></Refs>${content}</TxDtls>`;
  const line = (side, total, details, marks = '') =>
    itemsIn(
      `<BkToCstmrStmt><GrpHdr><MsgId>M</MsgId></GrpHdr><Stmt><Ntry>${eur(total)}<CdtDbtInd>${side}</CdtDbtInd><Sts>BOOK</Sts>${marks}<NtryDtls>${details}</NtryDtls></Ntry></Stmt></BkToCstmrStmt>`,
    );
  const reversed = '<RvslInd>1</RvslInd>';

  test("a shared line's total is never taken for one transaction's amount", () => {
    expect(
      line('CRDT', 30, transaction('A', eur(10)) + transaction('B'), reversed).map(brief),
    ).toEqual(['return A BOOK EUR 10', 'return B BOOK']);
    const partlyListed = line(
      'DBIT',
      30,
      `<Btch><PmtInfId>P</PmtInfId><NbOfTxs>3</NbOfTxs></Btch>${transaction('A')}`,
    );
    expect(partlyListed[0]).not.toHaveProperty('amount');
    expect(partlyListed).toMatchObject([
      { endToEndId: 'A' },
      { scope: 'batch', batchId: 'P', amount: { value: '30' } },
    ]);
  });

  test('a return is what the line booked, not the original amount in its details', () => {
    const details = transaction('A', `<AmtDtls><TxAmt>${eur(100)}</TxAmt></AmtDtls>`);
    expect(line('CRDT', 85, details, reversed).map(brief)).toEqual(['return A BOOK EUR 85']);
  });

  test('returns that add up to more than their line have no known amounts', () => {
    const details = transaction('A', eur(100)) + transaction('B', eur(100));
    expect(line('CRDT', 170, details, reversed).map(brief)).toEqual([
      'return A BOOK',
      'return B BOOK',
    ]);
  });

  test.each([
    ['890.0000000000001', '89000'],
    ['889.999999999', '89000'],
    ['890.000000002', undefined],
  ])('an amount of %s is a whole minor unit, or none', (value, units) => {
    expect(exactMoney({ value, currency: 'EUR' })?.units.toString()).toBe(units);
  });

  test('sub-family RRTN marks a return, and a reversed debit settles nothing', () => {
    const code = '<BkTxCd><Domn><Fmly><SubFmlyCd>RRTN</SubFmlyCd></Fmly></Domn></BkTxCd>';
    expect(
      [line('CRDT', 5, transaction('A'), code), line('DBIT', 5, transaction('A'), reversed)]
        .flat()
        .map(({ kind }) => kind),
    ).toEqual(['return', 'unclear']);
  });

  test('a return is identified by AcctSvcrRef, and never by NtryRef or MsgId', () => {
    const references = [
      '<NtryRef>N</NtryRef><AcctSvcrRef>S</AcctSvcrRef>',
      '<NtryRef>N</NtryRef>',
      '',
    ];
    expect(
      references.map((marks) => line('CRDT', 5, transaction('A'), reversed + marks)[0].returnId),
    ).toEqual(['S', undefined, undefined]);
  });
});
