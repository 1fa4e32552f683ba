import { commandLineActor } from '../../dist/src/history/actor.js';
import {
  attach,
  createConnection,
} from '../../dist/src/banking/channels/connections/connections.js';
import { client } from './client.ts';
import { OWN_ACCOUNT } from './payouts.ts';
import { newKey, ok } from './requests.ts';
import { startSftpBank } from './sftp-bank.ts';
import { until } from './wait.ts';

const DEFAULTS = {
  staging: null,
  bankPgpKeyFile: null,
  ownPgpKeyFile: null,
  pollSeconds: 1,
  daysAhead: 2,
};

/** What `connections create` and `attach` do, without the cost of processes. */
export async function connect(world, tenant, name, settings, bankAccountIds) {
  const [{ id: tenantId }] = await world.sql('SELECT id FROM tenants WHERE name = $1', [tenant]);
  const edit = { tenantId, name, actor: commandLineActor() };
  await (
    await world.database
  ).transaction(async (tx) => {
    await createConnection(tx, edit, { ...DEFAULTS, ...settings });
    for (const id of bankAccountIds) await attach(tx, edit, id);
  });
}

/** The same settings, as `connections create` takes them. */
export function flagsOf({ username, bankPgpKeyFile, ownPgpKeyFile, ...others }) {
  const flags = { ...others, user: username, bankPgpKey: bankPgpKeyFile, ownPgpKey: ownPgpKeyFile };
  return Object.entries(flags)
    .filter(([, value]) => value !== undefined)
    .flatMap(([name, value]) => [
      `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
      String(value),
    ]);
}

/** A new tenant with a bank account for EUR. `connect` gives it the connection "house". */
export async function customerOf({ world, server }, bank?, tenant = newKey()) {
  if (!bank) world.onClose((bank = await startSftpBank()).close);
  const api = client(server.url, await world.apiKey(tenant));
  ok(await api.put('/api/bank/accounts/EUR', OWN_ACCOUNT));
  const [{ bankAccountId }] = ok(await api.get('/api/bank-accounts')).data;
  const customer = {
    api,
    bank,
    tenant,
    bankAccountId,
    async connect(changes = {}) {
      await connect(world, tenant, 'house', { ...bank.settings, ...changes }, [bankAccountId]);
      return customer;
    },
    /** Leaves no connection for a worker to go on polling. */
    disconnect: () =>
      world.sql(
        `
      WITH own AS (SELECT id FROM tenants WHERE name = $1),
        detached AS (UPDATE bank_accounts SET connection = NULL WHERE tenant_id IN (TABLE own))
      DELETE FROM bank_connections WHERE tenant_id IN (TABLE own)`,
        [tenant],
      ),
    connection: async () => ok(await api.get('/api/bank/connections')).data[0],
    file: async ({ planId }) => ok(await api.get(`/api/bank/files?planId=${planId}`)).data[0],
    download: ({ payment }) => api.get(`/api/bank/files/${payment.fileId}`),
    /** Until the file will not be sent again. */
    untilOver: (run, seconds?) =>
      until('sending is over', async () => (await customer.download(run)).status === 200, seconds),
    /** Until a poll that began after this call has ended. */
    async untilPolled() {
      const listings = () => bank.counts['before OPENDIR'] ?? 0;
      const before = listings();
      await until('two more polls begin', () => listings() >= before + 2);
    },
  };
  return customer;
}
