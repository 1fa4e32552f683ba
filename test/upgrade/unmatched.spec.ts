// Version 0.1 kept no lines, and listed every entry that named no payment as unmatched.
import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { migrateDown, migrateUp } from '../../dist/src/cli/schema.js';
import { maintenanceDataSource } from '../../dist/src/platform/database/data-source.js';
import { newId } from '../../dist/src/platform/database/ids.js';
import { useService } from '../support/fixture.ts';
import { tell } from '../support/payouts.ts';
import { listAll, ok } from '../support/requests.ts';
import { company, statement } from '../support/statements.ts';
import { until } from '../support/wait.ts';

const it = useService({}, ['--role', 'api']);

const root = ['BkToCstmrAcctRpt', 'Rpt'];
const entries = (id) => [{ amount: -5, id, ref: id }];
const listed = async (api) =>
  (await listAll(api, '/api/bank/unmatched')).map(({ endToEndId }) => endToEndId).sort();

/** Stores a message as that version did, with an unmatched debit for each id and status. */
async function keptEarlier({ bankAccountId }, type, xml, statuses, isUnread = true) {
  const [{ id, tenant_id: tenantId }] = await it.world.sql(
    `INSERT INTO bank_messages (id, tenant_id, sha256, bytes, items, is_unread)
     SELECT $5, tenant_id, $1, $2, '[]', $3 FROM bank_accounts WHERE id = $4 RETURNING *`,
    [randomUUID(), Buffer.from(xml), isUnread, bankAccountId, newId()],
  );
  for (const [endToEndId, status] of Object.entries(statuses)) {
    const amount = { value: '5.00', currency: 'EUR' };
    const item = { scope: 'transaction', kind: 'debit', endToEndId, status, reasons: [], amount };
    await it.world.sql(
      `INSERT INTO unmatched_items (tenant_id, id, bank_message_id, type, message_id, item)
       VALUES ($1, gen_random_uuid(), $2, $3, $4, $5)`,
      [tenantId, id, type, /<MsgId>(.*?)</.exec(xml)[1], item],
    );
  }
}

test('with `migrate`, entries leave the list as they become lines, and the others stay', async () => {
  const bank = await company(it.api);
  const unreadable = statement(bank, 5, 0, entries('UNREADABLE')).replace('>5.00<', '>five<');
  const advice = statement(bank, 4, -10, entries('ADVICE'), { root, closing: null });
  await keptEarlier(bank, 'camt.053', statement(bank, 2, 0, entries('A')), { A: 'BOOK' });
  await keptEarlier(bank, 'camt.052', statement(bank, 3, -5, entries('B'), { root }), {
    B: 'BOOK',
    PENDING: 'PDNG',
  });
  await keptEarlier(bank, 'camt.052', advice, { ADVICE: 'BOOK' });
  await keptEarlier(bank, 'camt.053', unreadable, { UNREADABLE: 'BOOK' });
  expect((await it.world.cli('serve')).stderr).toMatch(/yet to be read.*currencicombo migrate/);
  expect(await it.world.cli('migrate')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('makes no statement'),
  });

  expect((await bank.lines()).map(({ endToEndId }) => endToEndId)).toEqual(['B', 'A']);
  expect(await listed(it.api)).toEqual(['ADVICE', 'PENDING', 'UNREADABLE']);
  for (const { id } of await listAll(it.api, '/api/bank/unmatched'))
    ok(await it.api.post(`/api/bank/unmatched/${id}/dismiss`, { note: 'Long ago' }));
  expect(await listed(it.api)).toEqual([]);
});

test("the migration takes a camt.052's entries off the list, if they were made lines before", async () => {
  const [api, stranger] = [await it.tenant(), await it.tenant()];
  const bank = await company(api);
  const xml = statement(bank, 2, 0, entries('LINE'), { root });
  await tell(api, xml);
  await keptEarlier(bank, 'camt.052', xml, { LINE: 'BOOK', OTHER: 'BOOK' }, false);
  await keptEarlier(await company(stranger), 'camt.052', xml, { LINE: 'BOOK' }, false);
  expect(await listed(api)).toEqual(['LINE', 'OTHER']);

  const source = await (await maintenanceDataSource(it.world)).initialize();
  while (await it.world.count("migrations WHERE name > '022'")) await migrateDown(source);
  // Version 0.2 kept the item of every line.
  await it.world.sql("UPDATE bank_lines SET item = $1 WHERE end_to_end_id = 'LINE'", [
    { kind: 'debit', endToEndId: 'LINE', amount: { value: '5.00' } },
  ]);
  await migrateUp(source, it.world.settings).finally(() => source.destroy());
  await until('it is ready again', async () => (await api.get('/ready')).status === 200);
  expect([await listed(api), await listed(stranger)]).toEqual([['OTHER'], ['LINE']]);
});
