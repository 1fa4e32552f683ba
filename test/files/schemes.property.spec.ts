import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { CreateBankAccountDto } from '../../dist/src/banking/accounts/bank-accounts.dto.js';
import { Refusal } from '../../dist/src/platform/errors/refusal.js';
import { readDto } from '../../dist/src/platform/validation/read-dto.js';
import { readXml } from '../../dist/src/platform/xml/read-xml.js';
import { QR_BILL, TURKISH_IBAN } from '../support/bank-accounts.ts';
import { textsIn } from '../support/bank-messages.ts';
import { IBAN } from '../support/requests.ts';
import { expectValidFiles, filesOf } from './in-memory.ts';

const PLANS = Number(process.env.PROPERTY_RUNS ?? 700);
const SEPA_SET = /^[A-Za-z0-9/?:().,'+ -]+$/;

const sometimes = (arbitrary) => fc.option(arbitrary, { freq: 2, nil: undefined });
const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 12 }, rare);
const text = (length) =>
  mostly(
    fc.string({
      unit: fc.constantFrom(...'aZ9 üÖß&<é/'),
      minLength: 2,
      maxLength: length,
      size: 'max',
    }),
    fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.string({ unit: 'binary' }),
      fc.constant('ü'.repeat(length)),
    ),
  );
const address = fc.record({
  street: sometimes(text(60)),
  postCode: sometimes(text(12)),
  town: text(30),
  country: fc.constant('nl'),
});
const HOME = {
  EUR: [{ IBAN }, { IBAN, BIC: 'cobadeff' }, { IBAN: 'AL47212110090000000235698741' }],
  GBP: [
    { sortCode: '20-00-00', accountNumber: '55779911' },
    { sortCode: '40-05-15', accountNumber: '12345674' },
    { sortCode: '60-16-13', accountNumber: '31926819' },
    { IBAN: 'GB29NWBK60161331926819', sortCode: '601613' },
  ],
  USD: [
    { routingNumber: '021000021', accountNumber: '12-3', BIC: 'CHASUS33' },
    ...['45', '67', '89'].map((accountNumber) => ({ routingNumber: '021000021', accountNumber })),
  ],
  CHF: [{ IBAN: 'CH9300762011623852957' }, { IBAN: 'CH5604835012345678009' }],
  JPY: [
    { accountNumber: '0012345', BIC: 'BOTKJPJT' },
    { accountNumber: '7654321', BIC: 'BOTKJPJT' },
  ],
};
const anywhere = fc.constantFrom(...Object.values(HOME).flat(), { IBAN: TURKISH_IBAN });
const partyIn = (asset) =>
  fc
    .tuple(
      fc.oneof({ arbitrary: fc.constantFrom(...HOME[asset]), weight: 3 }, anywhere),
      text(120),
      sometimes(address),
    )
    .map(([numbers, name, address]) => ({ ...numbers, name, address }));

const step = fc.constantFrom('EUR', ...Object.keys(HOME)).chain((asset) =>
  fc
    .tuple(
      fc.record({
        amount: mostly(
          fc.integer({ min: 1, max: 99_999 }),
          fc.constantFrom(999_999_999, 1e9, 1e12 - 1),
        ),
        beneficiary: partyIn(asset),
        purpose: sometimes(fc.constantFrom('SALA', 'supp')),
        priority: sometimes(fc.constantFrom('normal', 'urgent', 'instant')),
        chargeBearer: sometimes(fc.constantFrom('SHAR', 'SHAR', 'DEBT', 'CRED')),
      }),
      mostly(
        fc.oneof(
          fc.record({ remittance: text(130) }),
          fc.constantFrom({}, { creditorReference: 'rf18 5390 0754 7034' }),
        ),
        fc.constant({
          beneficiary: { name: 'QR', IBAN: QR_BILL.IBAN },
          creditorReference: QR_BILL.reference,
        }),
      ),
    )
    .map(([fields, message]) => ({ type: 'pay', asset, ...fields, ...message })),
);

const order = fc.record({
  steps: fc.array(step, { minLength: 1, maxLength: 4 }),
  holders: fc.record(Object.fromEntries(Object.keys(HOME).map((asset) => [asset, partyIn(asset)]))),
  terms: fc.record({
    categoryPurpose: sometimes(fc.constantFrom('SALA', 'TREA')),
    batchBooking: sometimes(fc.boolean()),
    executionDate: sometimes(fc.constantFrom('2001-01-01', '2031-12-31')),
  }),
});

async function acceptedFiles({ steps, holders, terms }) {
  try {
    const banks = steps.map(({ asset }) => [
      asset,
      readDto(CreateBankAccountDto, { ...holders[asset], asset, accounts: [] }),
    ]);
    const files = await filesOf(Object.fromEntries(banks), steps, terms);
    expect(files.flatMap(({ payments }) => payments)).toHaveLength(steps.length);
    return files;
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

const namesBank = (agent, system, account) =>
  agent?.text('FinInstnId/ClrSysMmbId/ClrSysId/Cd') === system ||
  (system === 'GBDSC' && account.text('Id/IBAN')?.startsWith('GB'));

function expectDomestic(batch, transfer, currency, system) {
  expect(transfer.first('Amt/InstdAmt').attribute('Ccy')).toBe(currency);
  expect(batch.text('PmtTpInf/SvcLvl/Cd')).toMatch(/^(NURG|URGP|URNS)$/);
  expect(namesBank(batch.first('DbtrAgt'), system, batch.first('DbtrAcct'))).toBe(true);
  expect(namesBank(transfer.first('CdtrAgt'), system, transfer.first('CdtrAcct'))).toBe(true);
}

/** Each scheme's rules, stated apart from the code that writes them. */
const RULES = {
  sepa(batch, transfer) {
    expect([batch.text('PmtTpInf/SvcLvl/Cd'), batch.text('ChrgBr')]).toEqual(['SEPA', 'SLEV']);
    expect(transfer.first('Amt/InstdAmt').attribute('Ccy')).toBe('EUR');
    expect(transfer.text('Amt/InstdAmt')).toMatch(/^\d{1,9}\.\d\d$/);
    expect(
      transfer.first('PmtId/UETR') ?? transfer.first('CdtrAgt/FinInstnId/ClrSysMmbId'),
    ).toBeUndefined();
    expect([undefined, 'CHBCC']).toContain(
      batch.text('DbtrAgt/FinInstnId/ClrSysMmbId/ClrSysId/Cd'),
    );
    for (const iban of [batch.text('DbtrAcct/Id/IBAN'), transfer.text('CdtrAcct/Id/IBAN')])
      expect(iban).toMatch(/^(DE|AL|GB|CH93|CH56)/);
    for (const name of [batch.text('Dbtr/Nm'), transfer.text('Cdtr/Nm')])
      expect(name.length).toBeLessThanOrEqual(70);
  },
  uk: (batch, transfer) => expectDomestic(batch, transfer, 'GBP', 'GBDSC'),
  us(batch, transfer) {
    expectDomestic(batch, transfer, 'USD', 'USABA');
    expect(/^(CCD|PPD)$/.test(batch.text('PmtTpInf/LclInstrm/Cd'))).toBe(
      batch.text('PmtTpInf/SvcLvl/Cd') === 'NURG',
    );
  },
  other(batch, transfer, payment) {
    const isGerman = batch.text('DbtrAcct/Id/IBAN')?.startsWith('DE');
    const [described, silent] = isGerman ? [transfer, batch] : [batch, transfer];
    expect(described.text('PmtTpInf/SvcLvl/Cd')).toMatch(/^(NURG|URGP)$/);
    expect(
      silent.first('PmtTpInf') ?? (isGerman ? batch.first('ChrgBr') : undefined),
    ).toBeUndefined();
    expect([batch.text('ChrgBr'), transfer.text('ChrgBr')].filter(Boolean)).toEqual([
      payment.instruction.chargeBearer ?? 'SHAR',
    ]);
    expect(transfer.text('PmtId/UETR')).toBe(payment.uetr);
  },
};

let files;
beforeAll(async () => {
  const orders = fc.sample(order, { seed: 1001, numRuns: PLANS });
  files = (await Promise.all(orders.map(acceptedFiles))).flat();
});

test("every plan that is accepted gives files that keep their schemes' rules", () => {
  const seen = { sepa: 0, uk: 0, us: 0, other: 0 };
  for (const { xml, payments } of files) {
    const batches = readXml(Buffer.from(xml)).all('CstmrCdtTrfInitn/PmtInf');
    expect(batches).toHaveLength(1);
    expect(textsIn(xml, 'EndToEndId')).toHaveLength(payments.length);
    for (const tag of ['Nm', 'StrtNm', 'PstCd', 'TwnNm', 'Ustrd'])
      for (const written of textsIn(xml, tag)) expect(written).toMatch(SEPA_SET);

    for (const batch of batches) {
      const transfers = batch.all('CdtTrfTxInf');
      const units = (amount) => BigInt(amount.replace('.', ''));
      expect(units(batch.text('CtrlSum'))).toBe(
        transfers.reduce((sum, each) => sum + units(each.text('Amt/InstdAmt')), 0n),
      );
      expect([batch.text('NbOfTxs'), batch.text('ReqdExctnDt/Dt') >= '2027-01-04']).toEqual([
        String(transfers.length),
        true,
      ]);
      for (const transfer of transfers) {
        const id = transfer.text('PmtId/EndToEndId');
        const payment = payments.find(
          (each) => (each.shortId ?? each.id.replaceAll('-', '').toUpperCase()) === id,
        );
        expect(id).toHaveLength(['uk', 'us'].includes(payment.scheme) ? 15 : 32);
        expect(units(transfer.text('Amt/InstdAmt'))).toBe(BigInt(payment.amount));
        expect(transfer.text('RmtInf/Strd/CdtrRefInf/Tp/CdOrPrtry/Prtry') === 'QRR').toBe(
          transfer.text('CdtrAcct/Id/IBAN') === QR_BILL.IBAN,
        );
        RULES[payment.scheme](batch, transfer, payment);
        seen[payment.scheme] += 1;
      }
    }
  }
  expect(Math.min(...Object.values(seen)), JSON.stringify(seen)).toBeGreaterThan(15);
});

test('and that fit the ISO schema', () => expectValidFiles(files.map(({ xml }) => xml)));
