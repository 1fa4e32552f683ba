// Earlier versions put all of a plan's batches into one file, if PUT had made their bank accounts.
import { beforeAll, expect, test } from 'vitest';
import { TURKISH_IBAN, payTo } from '../support/bank-accounts.ts';
import { entry, notification, statusReport, textsIn } from '../support/bank-messages.ts';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { openBankAccounts, payOut, tell } from '../support/payouts.ts';
import { startReceiver } from '../support/receiver.ts';
import { listAll, ok, pay } from '../support/requests.ts';
import { until } from '../support/wait.ts';

const it = useService({}, ['--role', 'api']);
beforeAll(() => openBankAccounts(it.api, 'EUR', 'USD'));

/** Executes three batches, and leaves them queued in one file, as those versions did. */
async function sharedFile() {
  const abroad = payTo('4', { IBAN: TURKISH_IBAN });
  const run = await payOut(it.api, '1', pay('2', 'USD'), abroad, '8');
  const ids = [run.planId, run.payment.fileId];
  await it.world.sql(
    `UPDATE payments SET file_id = $2, batch = CASE step WHEN 2 THEN '002' ELSE asset END
     WHERE plan_id = $1`,
    ids,
  );
  await it.world.sql(
    `WITH gone AS (DELETE FROM bank_files WHERE plan_id = $1 AND id <> $2 RETURNING id)
     SELECT graphile_worker.remove_job(id::text) FROM gone`,
    ids,
  );
  await it.world.sql(
    'UPDATE bank_files SET bank_account_id = NULL, count = 4, totals = $2 WHERE id = $1',
    [run.payment.fileId, { EUR: '1300', USD: '200' }],
  );
  return run;
}
const batchesIn = (xml) => textsIn(xml, 'PmtInfId').map((id) => id.slice(32));

test('it is released whole, and a report on one batch leaves the others alone', async () => {
  const run = await (await sharedFile()).release();
  expect([batchesIn(run.xml), textsIn(run.xml, 'InstdAmt')]).toEqual([
    ['EUR', 'USD', '002'],
    ['1.00', '8.00', '2.00', '4.00'],
  ]);
  await tell(it.api, statusReport([], { batchId: `${run.messageId}002`, batchStatus: 'RJCT' }));
  expect(await run.statuses()).toEqual(['submitted', 'submitted', 'rejected', 'submitted']);
  await tell(it.api, notification(entry({ batchId: `${run.messageId}EUR`, amount: '9.00' })));
  expect(await run.statuses()).toEqual(['settled', 'submitted', 'rejected', 'settled']);
  await tell(it.api, statusReport([], { fileId: run.messageId, fileStatus: 'ACCP' }));
  expect(await run.statuses()).toEqual(['settled', 'accepted', 'rejected', 'settled']);
});

test("a batch's status outweighs the file's, and a file is debited in each currency", async () => {
  const run = await (await sharedFile()).release();
  const [fileId, batchId] = [run.messageId, `${run.messageId}USD`];
  await tell(
    it.api,
    statusReport([], { fileId, fileStatus: 'ACCP', batchId, batchStatus: 'PDNG' }),
  );
  expect(await run.statuses()).toEqual(['accepted', 'submitted', 'accepted', 'accepted']);
  const debit = entry({ batchId: fileId, amount: '13.00' }).replaceAll('PmtInfId', 'MsgId');
  await tell(it.api, notification(debit));
  expect(await run.statuses()).toEqual(['settled', 'submitted', 'settled', 'settled']);
});

test('a cancelled payment leaves it, and the other batches keep their ids', async () => {
  const run = await sharedFile();
  ok(await it.api.post(`/api/payments/${run.payments[1].paymentId}/cancel`));
  const [file, ...others] = await listAll(it.api, `/api/bank/files?planId=${run.planId}`);
  expect([file.count, file.totals, file.bankAccountId, others]).toEqual([
    3,
    { EUR: '13.00' },
    null,
    [],
  ]);
  expect(batchesIn((await run.release()).xml)).toEqual(['EUR', '002']);
});

test('abort refunds all of its batches', async () => {
  const run = await sharedFile();
  ok(await run.abort());
  expect([await run.statuses(), await run.funds()]).toEqual([
    Array(4).fill('cancelled'),
    ['1000.00', '0.00'],
  ]);
});

test('it reaches the gateway as one file, and the books hold', async () => {
  const [run, gateway] = [await sharedFile(), await startReceiver()];
  it.world.onClose(gateway.close);
  await it.world.serve({ BANK_URL: gateway.url, BANK_TENANT: 'acme' }, ['--role', 'worker']);
  await until('its delivery', () => it.world.count("bank_files WHERE stopped_by = 'delivery'"));
  expect(gateway.requests.map(({ body }) => [textsIn(body, 'MsgId'), batchesIn(body)])).toEqual([
    [[run.messageId], ['EUR', 'USD', '002']],
  ]);
  await expectCleanAudit(it.world);
});
