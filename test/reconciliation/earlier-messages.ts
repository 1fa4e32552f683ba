import { expect, test } from 'vitest';
import { statusReport } from '../support/bank-messages.ts';
import { resolve, tell } from '../support/payouts.ts';
import { ok, pay } from '../support/requests.ts';
import { company, statement } from '../support/statements.ts';
import { stateOf } from './reconciled-company.ts';

export function earlierMessages(it) {
  test('messages from before an upgrade become statements with `migrate`, moving no money', async () => {
    const bank = await company(it.api, 1000);
    const { payments, batchId } = await bank.send([pay('100'), pay('50')]);
    await tell(it.api, statusReport([[payments[1], 'RJCT', 'AC04']]));
    await it.world.sql(
      "INSERT INTO bank_messages (id, tenant_id, sha256, bytes, items) SELECT gen_random_uuid(), tenant_id, 'old', $1, '[]' FROM bank_accounts WHERE id = $2",
      [Buffer.from(statement(bank, 2, 1000, [{ amount: -100, batchId }])), bank.bankAccountId],
    );
    expect((await it.world.cli('migrate')).code).toBe(0);
    expect([await bank.open(), await stateOf(it.api, payments[0])]).toEqual([
      [-100, 1000],
      ['submitted', null],
    ]);
    expect(await it.world.count('bank_messages WHERE is_unread')).toBe(0);
    ok(await resolve(it.api, payments[0], 'settled'));
    expect(await bank.open()).toEqual([1000]);
  });
}
