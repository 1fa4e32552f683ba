import { beforeEach, describe, expect, test } from 'vitest';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { ok, pay } from '../support/requests.ts';
import { company } from '../support/statements.ts';
import { closing } from './closing.ts';
import { expected } from './expected.ts';
import { forecast } from './forecast.ts';
import { journal } from './journal.ts';
import { overdrafts } from './overdrafts.ts';
import { ownPayments } from './own-payments.ts';

// One service for all these tests, which stand in the files beside this one. Each has a tenant of its own.
const it = useService({}, ['--role', 'api']);

beforeEach(async () => {
  it.api = await it.tenant();
});

describe.each([
  ['overdrafts', overdrafts],
  ['between our own companies', ownPayments],
  ['expected money', expected],
  ['the forecast', forecast],
  ['the journal', journal],
  ['closing', closing],
])('%s', (_name, defineTests) => defineTests(it));

test('the audit passes, and then names a plan that spent more than its overdraft', async () => {
  const bank = await company(it.api, 10);
  ok(await it.api.patch(bank.path, { overdraft: '50' }));
  await bank.send([pay('60')]);
  await expectCleanAudit(it.world);
  await it.world
    .sql(`ALTER TABLE entries DROP CONSTRAINT entries_never_overdraw, DISABLE TRIGGER ALL;
    UPDATE entries SET overdraft = overdraft - 1 WHERE account = '${bank.account}'`);
  await expect(expectCleanAudit(it.world)).rejects.toThrow(/to deeply equal/);
});
