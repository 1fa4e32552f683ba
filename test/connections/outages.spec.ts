import { renameSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { useService } from '../support/fixture.ts';
import { SHORT_LEASES } from '../support/leases.ts';
import { listAll } from '../support/requests.ts';
import { until } from '../support/wait.ts';
import { testWithCustomer } from './support.ts';

const it = useService(SHORT_LEASES);
const test = testWithCustomer(it);

test('a connection has one event for each outage of 15 minutes', async ({ customer }) => {
  const { api, bank } = customer;
  const events = async () =>
    (await listAll(api, '/api/events?type=connection.failing')).map(({ data }) => data);
  const age = (minutes) =>
    until('the outage is noted', () =>
      it.world
        .sql(
          `UPDATE bank_connections SET failing_since = now() - interval '${minutes} minutes' WHERE failing_since IS NOT NULL RETURNING 1`,
        )
        .then(([row]) => row),
    );
  const [inbox, moved] = [bank.path('in'), bank.path('moved')];
  const failing = {
    name: 'house',
    lastError: 'Cannot list the folder /in: no such file or folder.',
  };

  await customer.connect();
  for (const count of [1, 2]) {
    renameSync(inbox, moved);
    await age(14);
    await setTimeout(4000);
    expect(await events()).toHaveLength(count - 1);
    await age(15);
    await until('the event', async () => (await events()).length === count);
    await setTimeout(4000);
    renameSync(moved, inbox);
    await until('the outage ends', () =>
      it.world.count('bank_connections WHERE failing_since IS NULL'),
    );
  }
  expect(await events()).toEqual([failing, failing]);
});
