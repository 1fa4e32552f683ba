import { createHash } from 'node:crypto';
import canonicalize from 'canonicalize';
import { describe, expect, test } from 'vitest';
import { useService } from './support/fixture.ts';
import {
  IBAN,
  createPlan,
  faults,
  listAll,
  newKey,
  ok,
  pay,
  plan,
  refused,
  swap,
  transfer,
  uniquePlan,
} from './support/requests.ts';
import { times } from './support/wait.ts';

const it = useService();
const create = (body, options?) => it.api.post('/api/plans', body, options);
const payTo = (beneficiary) => pay('1', 'EUR', { beneficiary });
const borrow = (more = {}) => ({ type: 'borrow', asset: 'USD', amount: '5', ...more });

const SAMPLE = {
  creator: 'ops@example.com',
  steps: [
    { type: 'borrow', asset: 'USD', amount: '5000', collateral: { asset: 'GBP', amount: '8000' } },
    { type: 'swap', from: 'USD', to: 'EUR', amount: { step: 0 }, minRecv: '4200' },
    {
      type: 'pay',
      asset: 'EUR',
      amount: { step: 1 },
      beneficiary: { name: 'Müller GmbH', IBAN, BIC: 'COBADEFF' },
    },
  ],
};

test('a plan is stored normalised, under the hash of that form', async () => {
  const answer = await create(SAMPLE);
  const { planId, planHash, status, createdAt, confidential, ...terms } = ok(answer, 201);
  expect(confidential).toBe(false);
  expect([status, planId, createdAt]).toEqual(['draft', expect.any(String), expect.any(String)]);
  expect(terms).toMatchObject({ account: 'main', maxRecursion: 3 });
  expect(terms.steps[0]).toEqual({
    type: 'borrow',
    asset: 'USD',
    amount: '5000.00',
    from: 'treasury',
    collateral: { asset: 'GBP', amount: '8000.00' },
  });
  expect(planHash).toBe(`0x${createHash('sha256').update(canonicalize(terms)).digest('hex')}`);
  expect(ok(await it.api.get(answer.headers.location))).toEqual(answer.json);
});

describe('a plan as people save it', () => {
  const clean = JSON.stringify(SAMPLE, null, 2);
  test.each(
    Object.entries({
      'a BOM': `\uFEFF${clean}`,
      CRLF: `${clean.replaceAll('\n', '\r\n')}\r\n`,
      'other letter case': clean
        .replace(/"(USD|EUR|GBP|DE\d+|COBADEFF)"/g, (code) => code.toLowerCase())
        .replace('"swap"', '"Swap"'),
      'decomposed accents': clean.normalize('NFD'),
      spaces: clean
        .replace(IBAN, 'DE89 3704\u00A00044 0532 0130 00')
        .replace(/: "(.+)"/g, ': " $1 "'),
      'numbers for amounts': clean.replace('"5000"', '5e3').replace('"8000"', '8000.000'),
      'empty optional fields': JSON.stringify({
        ...SAMPLE,
        reference: '',
        account: null,
        metadata: {},
        executionDate: ' ',
        steps: [
          SAMPLE.steps[0],
          { ...SAMPLE.steps[1], buyAmount: '' },
          {
            ...SAMPLE.steps[2],
            remittance: null,
            beneficiary: { ...SAMPLE.steps[2].beneficiary, address: { town: '', country: '' } },
          },
        ],
      }),
    }),
  )('with %s is the same plan', async (_name, saved) => {
    expect(ok(await create(saved), 201).planHash).toBe(ok(await create(clean), 201).planHash);
  });

  test.each([
    ['in Windows-1252', Buffer.from(clean, 'latin1'), '', /UTF-8/],
    ['in UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le'), '', /UTF-8/],
    ['with a trailing comma', clean.replace(/\n}$/, ',}'), '', /not valid JSON.*position/],
    [
      'with a field twice',
      clean.replace('"amount": "5000"', '"amount": "1", "amount": "5000"'),
      '',
      /Duplicate key 'amount'/,
    ],
    [
      'with a lower-case field name',
      clean.replace('IBAN', 'iban'),
      'steps[2].beneficiary.iban',
      /write "IBAN"/,
    ],
    ['with a thousands comma', clean.replace('5000', '5,000'), 'steps[0].amount', /ambiguous/],
  ])('%s gets a clear message', async (_name, saved, path, message) => {
    expect(faults(await create(saved))[path]).toMatch(message);
  });
});

test.each([
  ['creator', { creator: ' ' }, /required/],
  ['creator', { creator: 'a\u0000b' }, /U\+0000/],
  ['creator', { creator: 'a\ud800' }, /U\+D800/],
  ['creator', { creator: 'x'.repeat(256) }, /255/],
  ['account', { account: 'system:exchange' }, /account name/],
  ['colour', { colour: 'red' }, /not a known field/],
  ['constructor', { constructor: 1 }, /not a known field/],
  ['maxLTV', { maxLTV: 1.01 }, /0 to 1/],
  ['executionDate', { executionDate: '2027-02-30' }, /real date/],
  ['metadata.a', { metadata: { a: 1 } }, /string/],
  ['metadata', { metadata: { 'a\u0000': 'b' } }, /U\+0000/],
  [
    'metadata',
    { metadata: Object.fromEntries(Array.from({ length: 51 }, (_, i) => [i, 'x'])) },
    /50/,
  ],
  ['steps', { steps: [] }, /one step or more/],
  ['steps', { steps: Array(1001).fill(transfer('1')) }, /1000/],
  ['steps', { steps: [borrow(), borrow()], maxRecursion: 1 }, /maxRecursion/],
  ['steps[0]', [null], /object/],
  ['steps[0].type', [{ type: 'toString' }], /one of/],
  ['steps[0].amount', [transfer('0')], /more than zero/],
  ['steps[0].amount', [transfer(-1)], /more than zero/],
  ['steps[0].amount', [transfer('1.005')], /more decimals/],
  ['steps[0].amount', [transfer('0.5', 'JPY')], /more decimals/],
  ['steps[0].amount', [transfer('1e3')], /digits/],
  ['steps[0].amount', [transfer(`1${'0'.repeat(18)}`)], /10\^18/],
  ['steps[0].amount', [transfer(1234567890.123456)], /15 significant digits/],
  ['steps[0].amount', [transfer({ step: 0 })], /earlier step/],
  ['steps[1].amount', [transfer('1', 'USD'), transfer({ step: 0 })], /gives USD/],
  ['steps[0].asset', [transfer('1', 'XAU')], /asset/],
  ['steps[0].to', [transfer('1', 'EUR', 'Main')], /own account/],
  ['steps[0].from', { account: 'treasury', steps: [borrow()] }, /own account/],
  ['steps[0].collateral', [borrow({ collateral: [] })], /object/],
  ['steps[0].to', [swap('EUR', 'eur', { amount: '1' })], /differ/],
  ['steps[0].asset', [swap('EUR', 'USD', { amount: '1', asset: 'USD' })], /equal/],
  ['steps[0].amount', [swap('EUR', 'USD', {})], /required/],
  ['steps[0].buyAmount', [swap('EUR', 'USD', { amount: '1', buyAmount: '1' })], /left out/],
  ['steps[0].maxSpend', [swap('EUR', 'USD', { amount: '1', maxSpend: '1' })], /buyAmount/],
  ['steps[0].minRecv', [swap('EUR', 'JPY', { amount: '1', minRecv: '1.5' })], /JPY/],
  ['steps[0].asset', [pay('1', 'BTC')], /ISO 4217/],
  ['steps[0].amount', [pay('1000000000000')], /10\^12/],
  ['steps[0].purpose', [pay('1', 'EUR', { purpose: 'SAL1' })], /four letters/],
  ['steps[0].remittance', [pay('1', 'EUR', { remittance: 'ß'.repeat(71) })], /140.*142/],
  [
    'steps[0].beneficiary.IBAN',
    [payTo({ name: 'A', IBAN: IBAN.replace('89', '88') })],
    /check digits/,
  ],
  ['steps[0].beneficiary.IBAN', [payTo({ name: 'A' })], /required/],
  ['steps[0].beneficiary.BIC', [payTo({ name: 'A', accountNumber: '1' })], /required/],
  ['steps[0].beneficiary.name', [payTo({ name: '\u200B', IBAN })], /Latin/],
  [
    'steps[0].beneficiary.address.country',
    [payTo({ name: 'A', IBAN, address: { town: 'B', country: 'UK' } })],
    /country code/,
  ],
])('a fault in %s is named, and leaves the key free (%#)', async (path, change, message) => {
  const key = newKey();
  const body = Array.isArray(change) ? plan(change) : uniquePlan(change);
  expect(faults(await create(body, { key }))).toEqual({ [path]: expect.stringMatching(message) });
  ok(await create(uniquePlan(), { key }), 201);
});

test('every fault is listed at once', async () => {
  const body = {
    steps: [transfer('1.005'), transfer('1', 'ZZZ', 'main'), { ...pay({ step: 7 }), note: 1 }],
  };
  expect(Object.keys(faults(await create(body))).sort()).toEqual([
    'creator',
    'steps[0].amount',
    'steps[1].asset',
    'steps[1].to',
    'steps[2].amount',
    'steps[2].note',
  ]);
});

test('a JSON number is never rounded on its way in', async () => {
  for (const literal of ['10.0000000000000000001', '1e400', '1e-400']) {
    const body = JSON.stringify(plan([transfer('N')])).replace('"N"', literal);
    expect(faults(await create(body))['steps[0].amount']).toMatch(/send it as a string/);
  }
  const { steps } = ok(
    await create(plan([transfer(1e-7, 'BTC'), transfer(9999999999999.99), transfer(18.6, 'KWD')])),
    201,
  );
  expect(steps.map(({ amount }) => amount)).toEqual(['0.00000010', '9999999999999.99', '18.600']);
});

test('a JSON number may be as large as any amount', async () => {
  const { steps } = ok(await create(plan([transfer(1e17), transfer(9.99999999999999e17)])), 201);
  expect(steps.map(({ amount }) => amount)).toEqual([
    '100000000000000000.00',
    '999999999999999000.00',
  ]);
  expect(faults(await create(plan([transfer(1e18)])))['steps[0].amount']).toMatch(/less than/);
});

test('a reference has one holder, until that plan is aborted as a draft', async () => {
  const body = uniquePlan({ reference: "INV'; DROP TABLE plans; --" });
  const answers = await times(10, () => create(body));
  const [winner, ...losers] = answers.sort((a, b) => a.status - b.status);
  const { planId } = ok(winner, 201);
  for (const loser of losers)
    expect(refused(loser, 409, 'duplicate_reference').planId).toBe(planId);
  ok(await (await it.tenant()).post('/api/plans', body), 201);

  ok(await it.api.post(`/api/plans/${planId}/abort`));
  ok(await create(body), 201);
  const both = await listAll(it.api, `/api/plans?reference=${encodeURIComponent(body.reference)}`);
  expect(both.map(({ status }) => status)).toEqual(['draft', 'aborted']);
});

test('lists are newest first, paged and filtered', async () => {
  const api = await it.tenant();
  const ids = [];
  for (const creator of 'aabab') ids.unshift(await createPlan(api, [transfer('1')], { creator }));
  ok(await api.post(`/api/plans/${ids[1]}/abort`));
  const listed = async (query) =>
    (await listAll(api, `/api/plans${query}`, 2)).map(({ planId }) => planId);
  expect(await listed('')).toEqual(ids);
  expect(await listed('?creator=b')).toEqual([ids[0], ids[2]]);
  expect(await listed('?creator=a&status=DRAFT')).toEqual([ids[3], ids[4]]);
  expect(ok(await api.get('/api/plans?limit=5')).nextCursor).toBeNull();
  for (const query of [
    'limit=0',
    'limit=501',
    'limit=1&limit=2',
    'cursor=x',
    'status=new',
    'creator=%00',
    'sort=x',
  ]) {
    expect(Object.keys(faults(await api.get(`/api/plans?${query}`)))).toEqual([
      query.split('=')[0],
    ]);
  }
});
