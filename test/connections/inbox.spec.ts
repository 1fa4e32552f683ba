import * as fs from 'node:fs';

import * as openpgp from 'openpgp';
import { expect } from 'vitest';

import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { expectCleanAudit, useService } from '../support/fixture.ts';
import { LONG_LEASES } from '../support/leases.ts';
import { payOut } from '../support/payouts.ts';
import { metric, ok } from '../support/requests.ts';
import { until } from '../support/wait.ts';
import { zip } from '../support/zip.ts';
import { testWithCustomer } from './support.ts';

const it = useService(LONG_LEASES);
const test = testWithCustomer(it);

/** A customer whose payments the bank has taken. */
async function withPayments(customer, amounts, settingsFor = async () => ({})) {
  await customer.connect(await settingsFor(customer.bank));
  const run = await payOut(customer.api, ...amounts);
  await customer.untilOver(run);
  const unreadable = async () =>
    Object.fromEntries(
      (await customer.connection()).unreadable.map(({ name, error }) => [name, error]),
    );
  const untilStatuses = (...wanted) =>
    until(`payments are ${wanted}`, async () => String(await run.statuses()) === String(wanted));
  const settle = (index) => statusReport([[run.payments[index], 'ACSC']]);
  return { ...customer, run, unreadable, untilStatuses, settle };
}

async function pgpKey(options = {}) {
  const userIDs = { email: 'treasury@example.com' };
  return (await openpgp.generateKey({ userIDs, format: 'object', ...options })).privateKey;
}

/** As older tools make a key: its self-signature does not say what it is for. */
async function withoutFlags(key) {
  const [{ userID, selfCertifications }] = key.users;
  const [signature] = selfCertifications;
  Object.assign(signature, { keyFlags: null, rawNotations: [] });
  await signature.sign(
    key.keyPacket,
    { userID, key: key.keyPacket },
    signature.created,
    false,
    openpgp.config,
  );
  return openpgp.readPrivateKey({ binaryKey: key.write() });
}

// This one reads a metric, which counts every tenant's files, so it runs alone.
test('an unreadable file is listed, holds up no other, and is read again only when it changes', async ({
  customer,
}) => {
  const { bank, api, settle, unreadable, untilStatuses, untilPolled } = await withPayments(
    customer,
    ['1', '2', '4'],
  );
  const whole = settle(0);
  bank.put('1-half-DE89370400440532013000.xml', whole.slice(0, 200));
  bank.put('2-empty.xml', '');
  bank.put('3-cut.zip', (await zip({ 'a.xml': whole })).subarray(0, 100));
  bank.put('4-mixed.zip', await zip({ 'bad.xml': '<a>\0', 'good.xml': settle(1) }));
  fs.writeFileSync(bank.path('huge'), '');
  fs.truncateSync(bank.path('huge'), 71 * 2 ** 20);
  fs.renameSync(bank.path('huge'), bank.path('in', '5-huge.xml'));
  bank.put('5-large.xml', whole + ' '.repeat(20 * 2 ** 20));
  bank.put('6-good.xml', settle(2));
  await untilStatuses('submitted', 'settled', 'settled');
  await untilPolled();
  expect(await unreadable()).toEqual({
    '1-half-DE89370400440532013000.xml': expect.stringMatching(/XML/),
    '2-empty.xml': expect.any(String),
    '3-cut.zip': expect.stringMatching(/ZIP/),
    '4-mixed.zip': expect.stringMatching(/^bad.xml: /),
    '5-huge.xml': 'The file is too large: the limit is 70 MiB.',
    '5-large.xml': 'The file is too large: the limit is 20 MiB.',
  });
  expect([bank.downloads.length, await metric(api, 'inbox_files_unreadable')]).toEqual([6, 6]);

  bank.put('1-half-DE89370400440532013000.xml', whole);
  fs.rmSync(bank.path('in', '2-empty.xml'));
  await untilStatuses('settled', 'settled', 'settled');
  expect(Object.keys(await unreadable())).toEqual([
    '2-empty.xml',
    '3-cut.zip',
    '4-mixed.zip',
    '5-huge.xml',
    '5-large.xml',
  ]);
  expect(it.server.stdout).not.toContain('DE89370400440532013000');
});

test.concurrent(
  'files are applied in name order, once, by one of two workers, and left in place',
  async ({ customer }) => {
    const second = await it.world.serve({}, ['--role', 'worker']);
    const { bank, run, settle, untilStatuses, untilPolled, api } = await withPayments(customer, [
      '10',
      '20',
      '40',
    ]);
    const returned = paymentReturn(run.payments[2], '15', 'R1');
    const files = {
      'd-copy.xml': returned,
      'c.xml': returned,
      'b.ZIP': await zip({ 'one.xml': settle(1) }),
      'a.xml': statusReport([[run.payments[0], 'RJCT', 'AC04']]),
    };
    for (const [name, bytes] of Object.entries(files)) bank.put(name, bytes);
    bank.put('e.xml.part', 'still being written');
    fs.mkdirSync(bank.path('in', 'archive'));
    await untilStatuses('rejected', 'settled', 'returned');
    await untilPolled();

    expect(await run.funds()).toEqual(['955.00', '0.00']);
    expect(bank.downloads).toEqual(['a.xml', 'b.ZIP', 'c.xml', 'd-copy.xml']);
    expect([fs.readdirSync(bank.path('in')).length, bank.mostSessions]).toEqual([6, 1]);
    expect(ok(await api.get('/api/bank/connections')).data).toMatchObject([
      { name: 'house', lastPolledAt: expect.any(String), lastError: null, unreadable: [] },
    ]);
    expect(ok(await it.api.get('/api/bank/connections')).data).toEqual([]);
    expect(await second.kill('SIGTERM')).toBe(0);
  },
);

test.concurrent(
  'a file that is rewritten at the same size within its second is not missed',
  async ({ customer }) => {
    const { bank, settle, untilStatuses } = await withPayments(customer, ['1']);
    const report = settle(0);
    // It is put there just before a listing, and gets its real content just after its download.
    bank.onStep = (step, path) => {
      if (step === 'before OPENDIR' && !bank.downloads.length)
        bank.put('a.xml', ' '.repeat(report.length), { isNew: true });
      if (step === 'after CLOSE' && path === '/in/a.xml' && bank.downloads.length === 1) {
        bank.put('a.xml', report, { isNew: true });
      }
    };
    await untilStatuses('settled');
  },
);

test.concurrent(
  'a file that the server refuses, or cuts off, is tried at each poll, after the others',
  async ({ customer }) => {
    const { bank, settle, unreadable, untilStatuses } = await withPayments(customer, [
      '1',
      '2',
      '4',
    ]);
    bank.onStep = (step, path) => {
      if (step === 'before READ' && path === '/in/0.xml') bank.cut();
      if (step === 'before OPEN' && path === '/in/1.xml')
        throw Object.assign(new Error(), { code: 'EACCES' });
    };
    for (const index of [0, 1, 2]) bank.put(`${index}.xml`, settle(index));
    await untilStatuses('submitted', 'submitted', 'settled');
    expect(await unreadable()).toEqual({
      '0.xml': expect.stringMatching(/^Cannot read/),
      '1.xml': 'Cannot read /in/1.xml: Permission denied.',
    });
    bank.onStep = () => {};
    await untilStatuses('settled', 'settled', 'settled');
  },
);

test.concurrent('a missing inbox is shown, and stops no sending', async ({ customer }) => {
  const { connection } = await withPayments(customer, ['1'], async () => ({ inbox: '/nowhere' }));
  await until('the error', async () => (await connection()).lastError);
  expect(await connection()).toMatchObject({
    lastPolledAt: null,
    lastError: 'Cannot list the folder /nowhere: no such file or folder.',
  });
});

test.concurrent(
  'with PGP, only what the bank signed moves money, and new keys reopen what they can',
  async ({ customer }) => {
    const [own, bankKey, nextBankKey] = [await pgpKey(), await pgpKey(), await pgpKey()];
    const paying = await withPayments(customer, ['1', '2'], async ({ path }) => {
      fs.writeFileSync(path('bank.asc'), bankKey.toPublic().armor());
      fs.writeFileSync(path('own.gpg'), own.write());
      return { bankPgpKeyFile: path('bank.asc'), ownPgpKeyFile: path('own.gpg') };
    });
    const { bank, run, settle, unreadable, untilStatuses } = paying;
    const sent = await openpgp.decrypt({
      message: await openpgp.readMessage({ binaryMessage: bank.taken[0].bytes }),
      decryptionKeys: bankKey,
      verificationKeys: own,
      expectSigned: true,
    });
    expect(bank.taken[0].name).toBe(`${run.messageId}.xml.pgp`);
    expect(sent.data).toBe((await customer.download(run)).text);

    const seal = async (text, options) =>
      openpgp.encrypt({
        message: await openpgp.createMessage({ binary: Buffer.from(text) }),
        encryptionKeys: own,
        format: 'binary',
        ...options,
      });
    const damaged = await seal(settle(0), { signingKeys: bankKey });
    damaged[damaged.length - 40] ^= 1;
    const compressed = { preferredCompressionAlgorithm: openpgp.enums.compression.zlib };
    bank.put('1-plain.xml', settle(0));
    bank.put('2-unsigned.pgp', await seal(settle(0), {}));
    bank.put('3-damaged.pgp', damaged);
    bank.put('4-next-key.pgp', await seal(settle(0), { signingKeys: nextBankKey }));
    const fastClock = {
      date: new Date(Date.now() + 600_000),
      format: 'armored',
      config: compressed,
    };
    bank.put('5-good.asc', await seal(settle(1), { signingKeys: bankKey, ...fastClock }));
    await untilStatuses('submitted', 'settled');
    expect(Object.keys(await unreadable())).toEqual([
      '1-plain.xml',
      '2-unsigned.pgp',
      '3-damaged.pgp',
      '4-next-key.pgp',
    ]);

    fs.rmSync(bank.path('in', '4-next-key.pgp'));
    await customer.untilPolled();
    fs.writeFileSync(
      bank.path('bank.asc'),
      [bankKey, nextBankKey].map((key) => key.toPublic().armor()).join(''),
    );
    await untilStatuses('settled', 'settled');
    expect(Object.keys(await unreadable())).toHaveLength(3);
    expect(bank.downloads.filter((name) => name === '5-good.asc')).toHaveLength(1);

    const expired = await pgpKey({ date: new Date(Date.now() - 60_000), keyExpirationTime: 1 });
    fs.writeFileSync(bank.path('bank.asc'), expired.toPublic().armor());
    await customer.untilPolled();
    const held = await payOut(customer.api, '1');
    expect(await until('the error', async () => (await customer.file(held)).lastError)).toMatch(
      /expired/,
    );
    expect(await held.statuses()).toEqual(['queued']);
  },
);

test.concurrent(
  'what a bank hands over once is kept, though the next file has its name, until it is forgotten',
  async ({ customer }) => {
    const { bank, settle, unreadable, untilStatuses, untilPolled } = await withPayments(customer, [
      '1',
      '2',
    ]);
    const cli = (...args) =>
      it.world.cli('connections', ...args, 'house', '--tenant', customer.tenant);
    const [broken, next] = [settle(0).replace('ACSC', 'A & B'), [settle(1)]];
    bank.onStep = (step, path) => {
      if (step === 'after CLOSE' && path === '/in/report.xml')
        fs.rmSync(bank.path('in', 'report.xml'));
      if (step === 'before OPENDIR' && bank.downloads.length === 1 && next[0])
        bank.put('report.xml', next.pop());
    };
    bank.put('report.xml', broken);
    await untilStatuses('submitted', 'settled');
    await untilPolled();
    expect(await unreadable()).toEqual({ 'report.xml': expect.stringContaining('&amp;') });
    expect((await cli('remove')).stderr).toContain('the only copy of 1 unreadable');
    expect((await cli('export', '--file', 'report.xml')).stdout).toBe(broken);
    expect((await cli('forget', '--file', 'other.xml')).stderr).toContain('no unreadable file');

    bank.put('stays.txt', 'no message');
    await until('it is listed', async () => (await unreadable())['stays.txt']);
    for (const name of ['report.xml', 'stays.txt'])
      expect((await cli('forget', '--file', name)).code).toBe(0);
    await untilPolled();
    expect([await unreadable(), bank.downloads]).toEqual([
      {},
      ['report.xml', 'report.xml', 'stays.txt'],
    ]);
  },
);

test.concurrent(
  'a file that was fetched, and then could not be applied, is applied from its copy',
  async ({ customer }) => {
    const { bank, settle, unreadable, untilStatuses, run } = await withPayments(customer, ['1']);
    const guard = `CONSTRAINT stuck CHECK (payment_id <> '${run.payment.paymentId}') NOT VALID`;
    await it.world.sql(`ALTER TABLE evidence ADD ${guard}`);
    bank.put('a.xml', settle(0));
    await until('it has failed', async () => (await unreadable())['a.xml']);
    fs.rmSync(bank.path('in', 'a.xml'));
    await it.world.sql('ALTER TABLE evidence DROP CONSTRAINT stuck');
    await untilStatuses('settled');
    expect([await unreadable(), bank.downloads]).toEqual([{}, ['a.xml']]);
  },
);

test.concurrent(
  'a PGP key with no flags, and a file encrypted to our primary key, are taken',
  async ({ customer }) => {
    const rsa = { type: 'rsa', rsaBits: 2048 };
    const [own, bankKey] = [
      await pgpKey(rsa),
      await withoutFlags(await pgpKey({ ...rsa, subkeys: [] })),
    ];
    const { bank, settle, untilStatuses } = await withPayments(
      customer,
      ['1'],
      async ({ path }) => {
        fs.writeFileSync(path('bank.asc'), bankKey.toPublic().armor());
        fs.writeFileSync(path('own.gpg'), own.write());
        return { bankPgpKeyFile: path('bank.asc'), ownPgpKeyFile: path('own.gpg') };
      },
    );
    const primary = await withoutFlags(await openpgp.readPrivateKey({ binaryKey: own.write() }));
    primary.subkeys = [];
    const sealed = await openpgp.encrypt({
      message: await openpgp.createMessage({ binary: Buffer.from(settle(0)) }),
      encryptionKeys: primary,
      signingKeys: bankKey,
      config: { allowMissingKeyFlags: true },
    });
    bank.put('a.asc', sealed);
    await untilStatuses('settled');
  },
);

/** A worker that has lost its lease reads a.xml, while the next one stores `bytes` for that name. */
async function overtakeReader({ bank, settle, tenant }, bytes) {
  const release = await it.world.hold('LOCK TABLE bank_messages');
  bank.put('a.xml', settle(0));
  await it.world.untilBlocked();
  await it.world.sql(
    'UPDATE inbox_files SET bytes = $1 WHERE tenant_id = (SELECT id FROM tenants WHERE name = $2)',
    [bytes, tenant],
  );
  return release;
}

test('a late failure does not list a file that another worker has applied', async ({
  customer,
}) => {
  const paying = await withPayments(customer, ['1']);
  const release = await overtakeReader(paying, null);
  await it.world.sql(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
  );
  await release();
  await paying.untilPolled();
  expect(await paying.unreadable()).toEqual({});
});

test('a late success does not drop newer bytes of the same name', async ({ customer }) => {
  const paying = await withPayments(customer, ['1', '2']);
  const release = await overtakeReader(paying, Buffer.from(paying.settle(1)));
  await release();
  await paying.untilPolled();
  await paying.untilPolled();
  expect(await paying.run.statuses()).toEqual(['settled', 'settled']);
});

test('the books are clean after all of that', () => expectCleanAudit(it.world));
