import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isIban } from '../../dist/src/parties/iban.js';
import { toSepaText } from '../../dist/src/parties/sepa-text.js';
import { QR_BILL, TURKISH_IBAN, ibanOf, payTo } from '../support/bank-accounts.ts';
import { textsIn } from '../support/bank-messages.ts';
import { IBAN, pay } from '../support/requests.ts';
import { expectValidFiles, filesOf, sharedFileOf } from './in-memory.ts';
import { faultsInShape } from './pain001-shape.ts';

const GERMAN = { name: 'Example Treasury', IBAN: 'DE02120300000000202051' };
const BRITISH = { name: 'Example Ltd', sortCode: '601613', accountNumber: '31926819' };
const AMERICAN = { name: 'Example Inc', routingNumber: '021000021', accountNumber: '123' };
const SWISS = { name: 'Example AG', IBAN: 'CH9300762011623852957' };
const HOLDERS = {
  EUR: GERMAN,
  GBP: { ...BRITISH, accountNumber: '10000001' },
  USD: { ...AMERICAN, accountNumber: '456' },
  CHF: SWISS,
};

const unspaced = (xml) => xml.replace(/>\s+</g, '><').trim();
const fileOf = async (step, terms?) => unspaced((await filesOf(HOLDERS, [step], terms))[0].xml);
const to = (asset, beneficiary, more?) => payTo('1', beneficiary, { asset, ...more });

test.each([
  ['Würth & Söhne', 'Wuerth + Soehne'],
  ['MÜLLER Ärzte Århus Søren', 'MUELLER Aerzte Aarhus Soeren'],
  ['Łódź  Straße\n5', 'Lodz Strasse 5'],
  ['Газпром', 'Gazprom'],
  ['北京', 'BeiJing'],
  ['a@b_c <d> 5€', 'a(at)b-c (d) 5EUR'],
  ['\uE000', '?'],
])('"%s" is written as "%s"', (text, written) => {
  expect(toSepaText(text)).toBe(written);
});

test('umlauts take one letter each where two would not fit, so nothing is dropped', async () => {
  const xml = await fileOf(pay('1', 'EUR', { remittance: `${'x'.repeat(139)}ü` }));
  expect(textsIn(xml, 'Ustrd')).toEqual([`${'x'.repeat(139)}u`]);
});

test('any text comes out in the SEPA character set', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), (text) =>
    /^[A-Za-z0-9/?:().,'+ -]*$/.test(toSepaText(text)),
  );
  fc.assert(property, { seed: 217, numRuns: 3000 });
});

test('a SEPA file has exactly these elements, in this order', async () => {
  const address = { street: 'Hauptstraße 1', postCode: '50667', town: 'Köln', country: 'DE' };
  const step = payTo(
    '10.5',
    { name: 'Müller', IBAN, BIC: 'COBADEFF', address },
    { creditorReference: 'RF18539007547034', purpose: 'SALA', priority: 'instant' },
  );
  const holder = { ...GERMAN, address: { town: 'Bonn', country: 'DE' }, initiatorId: 'K-77' };
  const [{ xml }] = await filesOf({ EUR: holder }, [step], {
    categoryPurpose: 'SALA',
    batchBooking: true,
  });
  expect(unspaced(xml).replace(/[0-9A-F]{32}/g, 'ID')).toBe(
    unspaced(`
    <?xml version="1.0" encoding="UTF-8"?>
    <Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.09"><CstmrCdtTrfInitn>
      <GrpHdr>
        <MsgId>ID</MsgId><CreDtTm>2027-01-04T09:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs><CtrlSum>10.50</CtrlSum>
        <InitgPty><Nm>Example Treasury</Nm><Id><OrgId><Othr><Id>K-77</Id></Othr></OrgId></Id></InitgPty>
      </GrpHdr>
      <PmtInf>
        <PmtInfId>IDEUR</PmtInfId><PmtMtd>TRF</PmtMtd><BtchBookg>true</BtchBookg>
        <NbOfTxs>1</NbOfTxs><CtrlSum>10.50</CtrlSum>
        <PmtTpInf>
          <SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>INST</Cd></LclInstrm><CtgyPurp><Cd>SALA</Cd></CtgyPurp>
        </PmtTpInf>
        <ReqdExctnDt><Dt>2027-01-04</Dt></ReqdExctnDt>
        <Dbtr><Nm>Example Treasury</Nm><PstlAdr><TwnNm>Bonn</TwnNm><Ctry>DE</Ctry></PstlAdr></Dbtr>
        <DbtrAcct><Id><IBAN>${GERMAN.IBAN}</IBAN></Id><Ccy>EUR</Ccy></DbtrAcct>
        <DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt>
        <ChrgBr>SLEV</ChrgBr>
        <CdtTrfTxInf>
          <PmtId><InstrId>ID</InstrId><EndToEndId>ID</EndToEndId></PmtId>
          <Amt><InstdAmt Ccy="EUR">10.50</InstdAmt></Amt>
          <CdtrAgt><FinInstnId><BICFI>COBADEFF</BICFI></FinInstnId></CdtrAgt>
          <Cdtr>
            <Nm>Mueller</Nm>
            <PstlAdr><StrtNm>Hauptstrasse 1</StrtNm><PstCd>50667</PstCd><TwnNm>Koeln</TwnNm><Ctry>DE</Ctry></PstlAdr>
          </Cdtr>
          <CdtrAcct><Id><IBAN>${IBAN}</IBAN></Id></CdtrAcct>
          <Purp><Cd>SALA</Cd></Purp>
          <RmtInf><Strd><CdtrRefInf>
            <Tp><CdOrPrtry><Cd>SCOR</Cd></CdOrPrtry><Issr>ISO</Issr></Tp><Ref>RF18539007547034</Ref>
          </CdtrRefInf></Strd></RmtInf>
        </CdtTrfTxInf>
      </PmtInf>
    </CstmrCdtTrfInitn></Document>`),
  );
});

test.each([
  ['an ordinary euro payment', pay('1'), 'sepa', ['SEPA'], ['SLEV']],
  [
    'the largest SEPA amount',
    pay('999999999.99', 'EUR', { chargeBearer: 'shar' }),
    'sepa',
    ['SEPA'],
    ['SLEV'],
  ],
  ['a billion', pay('1000000000'), 'other', ['NURG'], ['SHAR']],
  ['an urgent one', pay('1', 'EUR', { priority: 'Urgent' }), 'other', ['URGP'], ['SHAR']],
  ['charges on the payer', pay('1', 'EUR', { chargeBearer: 'DEBT' }), 'other', ['NURG'], ['DEBT']],
  ['a Turkish IBAN', to('EUR', { IBAN: TURKISH_IBAN }), 'other', ['NURG'], ['SHAR']],
  ['a Serbian IBAN', to('EUR', { IBAN: 'RS35260005601001611379' }), 'sepa', ['SEPA'], ['SLEV']],
  [
    'euros to a QR-IBAN',
    to('EUR', { IBAN: QR_BILL.IBAN }, { creditorReference: QR_BILL.reference }),
    'other',
    ['NURG'],
    ['SHAR'],
  ],
  [
    'pounds to a British IBAN',
    to('GBP', { IBAN: 'GB29NWBK60161331926819' }),
    'uk',
    ['NURG', 'GBDSC'],
    [],
  ],
  [
    'urgent pounds',
    to('GBP', BRITISH, { priority: 'urgent' }),
    'uk',
    ['URGP', 'GBDSC', 'GBDSC'],
    [],
  ],
  [
    'instant pounds',
    to('GBP', BRITISH, { priority: 'instant' }),
    'uk',
    ['URNS', 'GBDSC', 'GBDSC'],
    [],
  ],
  ['pounds to Germany', pay('1', 'GBP'), 'other', ['NURG', 'GBDSC'], ['SHAR']],
  ['dollars at home', to('USD', AMERICAN), 'us', ['NURG', 'CCD', 'USABA', 'USABA'], []],
  [
    'a salary in dollars',
    to('USD', AMERICAN, { purpose: 'SALA' }),
    'us',
    ['NURG', 'PPD', 'USABA', 'USABA', 'SALA'],
    [],
  ],
  ['a wire', to('USD', AMERICAN, { priority: 'urgent' }), 'us', ['URGP', 'USABA', 'USABA'], []],
  ['euros to a routing number', to('EUR', AMERICAN), 'other', ['NURG', 'USABA'], ['SHAR']],
])('the scheme of %s', async (_what, step, scheme, codes, bearers) => {
  const [{ xml, payments }] = await filesOf(HOLDERS, [step]);
  expect([payments[0].scheme, textsIn(xml, 'Cd'), textsIn(xml, 'ChrgBr')]).toEqual([
    scheme,
    codes,
    bearers,
  ]);
  expect(textsIn(xml, 'UETR')).toEqual(scheme === 'other' ? [payments[0].uetr] : []);
});

test('a payroll in dollars is PPD, and a bank is named by its routing number', async () => {
  const xml = await fileOf(to('USD', { ...AMERICAN, BIC: 'CHASUS33' }), {
    categoryPurpose: 'sala',
  });
  expect(xml).toContain('<LclInstrm><Cd>PPD</Cd></LclInstrm><CtgyPurp><Cd>SALA</Cd></CtgyPurp>');
  expect(xml).toContain(
    '<CdtrAgt><FinInstnId><BICFI>CHASUS33</BICFI><ClrSysMmbId><ClrSysId><Cd>USABA</Cd></ClrSysId><MmbId>021000021</MmbId></ClrSysMmbId></FinInstnId></CdtrAgt>',
  );
  expect(xml).toContain('<CdtrAcct><Id><Othr><Id>123</Id></Othr></Id></CdtrAcct>');
});

test("a QR bill has Switzerland's own code, and a Swiss bank is named by the number in its IBAN", async () => {
  const xml = await fileOf(
    to('CHF', { IBAN: QR_BILL.IBAN }, { creditorReference: '21 00000 00003 13947 14300 09017' }),
  );
  expect(xml).toContain(
    `<Tp><CdOrPrtry><Prtry>QRR</Prtry></CdOrPrtry></Tp><Ref>${QR_BILL.reference}</Ref>`,
  );
  expect(xml).toContain(
    '<DbtrAgt><FinInstnId><ClrSysMmbId><ClrSysId><Cd>CHBCC</Cd></ClrSysId><MmbId>00762</MmbId>',
  );
});

test('payments that differ in who bears the charges each say so, and their batch does not', async () => {
  const steps = [undefined, 'DEBT', 'CRED'].map((chargeBearer) =>
    pay('1', 'CHF', { chargeBearer, beneficiary: { name: 'Example', IBAN, BIC: 'COBADEFF' } }),
  );
  const [{ xml }, ...others] = await filesOf(HOLDERS, steps);
  expect([others, textsIn(xml, 'ChrgBr')]).toEqual([[], ['SHAR', 'DEBT', 'CRED']]);
  expect(unspaced(xml).match(/<\/Amt><ChrgBr>/g)).toHaveLength(3);
});

test("an earlier version's shared file has a batch for each kind of order, and sums them", async () => {
  const address = { street: '丸の内 1-1', postCode: '100-0005', town: '東京', country: 'JP' };
  const abroad = { name: '株式会社', accountNumber: '0012345', BIC: 'BOTKJPJT', address };
  const steps = [
    pay('10.50', 'EUR', { remittance: '<x> & ]]>' }),
    payTo('1500000', abroad, { asset: 'JPY' }),
    pay('18.6', 'KWD'),
    to('EUR', { IBAN: TURKISH_IBAN }),
  ];
  const names = ['EUR', 'JPY', 'KWD', '003'];
  const xml = await sharedFileOf(
    { EUR: GERMAN, JPY: { ...abroad, accountNumber: '0054321' }, KWD: GERMAN },
    steps,
    names,
  );
  expect(textsIn(xml, 'CtrlSum')).toEqual(['1500030.100', '10.50', '1500000', '18.600', '1.00']);
  expect(textsIn(xml, 'PmtInfId').map((id) => id.slice(32))).toEqual(names);
  expect(textsIn(xml, 'BtchBookg')).toEqual(Array(4).fill('false'));
  await expectValidFiles([xml]);
});

test('a long file keeps each payment once, in order and in its own batch', async () => {
  const steps = Array.from({ length: 160 }, (_, index) =>
    pay(`${index + 1}`, index % 4 ? 'EUR' : 'USD'),
  );
  const xml = await sharedFileOf(HOLDERS, steps, ['USD', 'EUR']);
  const amountsIn = (asset) =>
    steps.filter((step) => step.asset === asset).map(({ amount }) => `${amount}.00`);
  const batches = xml.split('<PmtInf>').slice(1);
  expect(
    batches.map((batch) =>
      [...batch.matchAll(/([\d.]+)<\/InstdAmt>/g)].map(([, amount]) => amount),
    ),
  ).toEqual([amountsIn('USD'), amountsIn('EUR')]);
  expect(xml.match(/^ {6}<CdtTrfTxInf>$/gm)).toHaveLength(160);
});

test('the largest file that can be ordered fits the schema', async () => {
  const [{ xml }] = await filesOf(
    { KWD: GERMAN },
    Array(1000).fill(pay('999999999999.999', 'KWD')),
  );
  expect(textsIn(xml, 'CtrlSum')).toEqual(Array(2).fill('999999999999999.000'));
  await expectValidFiles([xml]);
});

test.each([
  ['PK', 'SCBL00000011234567AB'],
  ['PS', 'PALS0000000004001234567AB'],
  ['BY', '12RB3600900000002Z00AB00'],
  ['DO', '1AGR00000001212453611324'],
])('an IBAN of %s may mix letters and digits', (country, bban) => {
  const iban = ibanOf(country, bban);
  expect([isIban(iban), isIban(`${iban.slice(0, -1)}7`)]).toEqual([true, false]);
});

test.each([
  ['out of order', /(<PmtMtd>.*?<\/PmtMtd>)(<BtchBookg>.*?<\/BtchBookg>)/, '$2$1'],
  ['missing', /<DbtrAgt>.*?<\/DbtrAgt>/, ''],
  ['unknown', '<Amt>', '<Note>1</Note><Amt>'],
  ['too long', '<MsgId>', '<MsgId>1234'],
])('the check of a shape notices an element that is %s', async (_how, from, to) => {
  const xml = await fileOf(pay('1'));
  expect([faultsInShape(xml).length, faultsInShape(xml.replace(from, to)).length]).toEqual([0, 1]);
});
