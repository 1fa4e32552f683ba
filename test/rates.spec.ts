import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useService } from './support/fixture.ts';
import { PUBLIC_DATA, requirePublicData } from './support/public-data.ts';
import { XML, faults, ok, refused, setRates } from './support/requests.ts';

const it = useService();
const ecbFile = (day, cubes = "<Cube currency='USD' rate='1.1790'/>") =>
  `<gesmes:Envelope xmlns:gesmes="urn:x"><Cube><Cube time='${day}'>${cubes}</Cube></Cube></gesmes:Envelope>`;

test('a new table replaces the old one, which is kept', async () => {
  refused(await it.api.get('/api/rates'), 404, 'not_found');
  await setRates(it.api, { USD: '1.10', GBP: '0.8' }, { spreadBps: 10 });
  const loaded = await setRates(it.api, { ' usd': 1.25 });
  expect(loaded).toMatchObject({
    base: 'EUR',
    rates: { USD: '1.25' },
    spreadBps: 0,
    source: 'api',
  });
  expect(ok(await it.api.get('/api/rates'))).toMatchObject(loaded);
  expect(await it.world.count('rate_tables')).toBe(2);
});

test.each([
  ['rates', { rates: {} }],
  ['rates.USD', { rates: { USD: '0' } }],
  ['rates.USD', { rates: { USD: '1,10' } }],
  ['rates.usd', { rates: { USD: '1', usd: '2' } }],
  ['rates.XXX', { rates: { XXX: '1' } }],
  ['rates.EUR', { rates: { EUR: '2' } }],
  ['spreadBps', { spreadBps: 10_000 }],
  ['spreadBps', { spreadBps: 1.5 }],
  ['asOf', { asOf: '2999-01-01T00:00:00Z' }],
])('a bad %s is named (%#)', async (path, change) => {
  const answer = await it.api.put('/api/rates', { base: 'EUR', rates: { USD: '1' }, ...change });
  expect(Object.keys(faults(answer))).toEqual([path]);
});

test("the ECB's file keeps the spread, and counts as of 16:00 in Frankfurt", async () => {
  await setRates(it.api, { USD: '1' }, { spreadBps: 40 });
  const winter = ok(await it.api.put('/api/rates', `\uFEFF${ecbFile('2024-01-15')}\r\n`, XML));
  expect(winter).toEqual({
    base: 'EUR',
    rates: { USD: '1.1790' },
    spreadBps: 40,
    asOf: '2024-01-15T15:00:00.000Z',
    source: 'ecb',
  });
  expect(ok(await it.api.put('/api/rates', ecbFile('2024-07-15'), XML)).asOf).toBe(
    '2024-07-15T14:00:00.000Z',
  );
});

test("the ECB's file does not undo a change of spread that it overlaps", async () => {
  const api = await it.tenant();
  await setRates(api, { USD: '1' }, { spreadBps: 10 });
  const release = await it.world.hold('LOCK rate_tables IN SHARE MODE');
  const change = setRates(api, { USD: '1' }, { spreadBps: 40 });
  await it.world.untilBlocked(1);
  const file = api.put('/api/rates', ecbFile('2024-01-15'), XML);
  await it.world.untilBlocked(2);
  await release();
  await change;
  expect(ok(await file).spreadBps).toBe(40);
});

test('a real ECB file loads as it is', async (context) => {
  requirePublicData(context);
  const file = readFileSync(`${PUBLIC_DATA}/ecb/eurofxref-daily-2018-06-11.xml`);
  const { rates } = ok(await it.api.put('/api/rates', file, XML));
  expect(rates).toMatchObject({ USD: '1.1790', JPY: '129.62', IDR: '16477.11', ZAR: '15.4991' });
  expect(Object.keys(rates)).toHaveLength(31);
});

test.each([
  ['<a>', /not well-formed/],
  ['<a/>', /not the ECB's/],
  [`<!DOCTYPE a>${ecbFile('2024-01-15')}`, /DOCTYPE/],
  [ecbFile('2024-13-15'), /real date/],
  [ecbFile('2999-01-15'), /future/],
  [ecbFile('2024-01-15', "<Cube currency='USD' rate='N/A'/>"), /rates.USD/],
])('a bad file is refused and changes nothing (%#)', async (file, cause) => {
  const tables = await it.world.count('rate_tables');
  expect(
    refused(await it.api.put('/api/rates', file, XML), 400, 'validation_failed').detail,
  ).toMatch(cause);
  expect(await it.world.count('rate_tables')).toBe(tables);
});
