import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { relative } from 'node:path';
import * as openpgp from 'openpgp';
import { describe, expect, test } from 'vitest';
import { Pgp } from '../../dist/src/banking/channels/sftp/pgp.js';
import { parseFingerprint, readSshKey } from '../../dist/src/banking/channels/sftp/ssh-keys.js';
import { tryOut } from '../../dist/src/banking/channels/sftp/try-out.js';
import { statusReport } from '../support/bank-messages.ts';
import { customerOf, flagsOf } from '../support/connections.ts';
import { useService } from '../support/fixture.ts';
import { LONG_LEASES } from '../support/leases.ts';
import { scratchFolder } from '../support/cluster.ts';
import { findProgram, startOpenSshBank } from '../support/openssh.ts';
import { payOut } from '../support/payouts.ts';
import { reservePort } from '../support/ports.ts';
import { ok } from '../support/requests.ts';
import { newSshKey } from '../support/sftp-bank.ts';
import { until } from '../support/wait.ts';

import { cliOf, connectionsCli } from './support.ts';

const it = useService(LONG_LEASES);
const [sshd, gpg] = [findProgram('sshd'), findProgram('gpg')];

const faultOf = (work) =>
  work.then(
    () => 'none',
    ({ message }) => message,
  );
const faultInTest = (bank, changes = {}) =>
  faultOf(
    tryOut({
      staging: null,
      bankPgpKeyFile: null,
      ownPgpKeyFile: null,
      ...bank.settings,
      ...changes,
    }),
  );

test('a connection is created, tested, attached, listed and removed, and the history tells of it', async () => {
  const { api, bank, tenant, bankAccountId, connection } = await customerOf(it);
  const cli = cliOf(it, { tenant });
  const asProcess = (verb, ...args) =>
    it.world.cli('connections', verb, 'house', '--tenant', tenant, ...args);
  const flags = flagsOf({ ...bank.settings, keyFile: relative('.', bank.settings.keyFile) });
  const attached = async () => ok(await api.get(`/api/bank-accounts/${bankAccountId}`)).connection;
  await cli('create', ...flags);
  const [again, tested] = await Promise.all([asProcess('create', ...flags), asProcess('test')]);
  await expect(cli('attach', '--bank-account', bankAccountId.replace(/^./, 'f'))).rejects.toThrow(
    /no bank account/,
  );
  await cli('attach', '--bank-account', bankAccountId.toUpperCase());
  expect([again.code, again.stderr]).toEqual([
    1,
    'error: The tenant already has a connection "house".',
  ]);
  expect(tested.stderr).toBe('');
  expect([tested.code, bank.counts['after RENAME'], bank.parts(), bank.taken]).toEqual([
    0,
    1,
    [],
    [],
  ]);
  expect(await attached()).toBe('house');

  await until('the first poll', async () => (await connection()).lastPolledAt);
  expect(await connectionsCli(it.world, 'list')).toMatch(
    new RegExp(`^house\t${tenant}\tcustomer@127.0.0.1:\\d+\toff\t${bankAccountId}\t0\t2`, 'm'),
  );
  const [{ settings }] = await it.world.sql('SELECT settings FROM bank_connections');
  expect(settings).toMatchObject({ keyFile: bank.settings.keyFile, pollSeconds: 60, daysAhead: 2 });

  await cli('remove');
  expect([await attached(), await connection()]).toEqual([null, undefined]);
  const history = ok(await api.get('/api/history?subject=house')).data;
  expect(history.map(({ action, actor }) => `${action} by ${actor.type}`)).toEqual(
    ['removed', 'detached', 'attached', 'created'].map((verb) => `connection.${verb} by cli`),
  );
});

test('create refuses what could never work, with the cause', async () => {
  const { bank, tenant, connection } = await customerOf(it);
  const cli = cliOf(it, { tenant });
  const cases = [
    [{ hostKey: 'MD5:16:27:ac:a5:76:28:2d:36' }, /fingerprint is "SHA256:" and 43 characters/],
    [{ keyFile: bank.path('nothing') }, /nothing cannot be read: there is no such file/],
    [{ bankPgpKeyFile: bank.path('key') }, /needs both --bank-pgp-key and --own-pgp-key/],
  ];
  for (const [changes, cause] of cases) {
    await expect(cli('create', ...flagsOf({ ...bank.settings, ...changes }))).rejects.toThrow(
      cause,
    );
  }
  expect(await connection()).toBeUndefined();
});

test('keys and fingerprints are read as people save them, or refused with the cause and none of the key', async () => {
  const { bank } = await customerOf(it);
  let count = 0;
  const saved = (content) => (
    fs.writeFileSync(bank.path(`${++count}`), content),
    bank.path(`${count}`)
  );
  const ssh = (content) => faultOf(readSshKey(saved(content)));
  const locked = newSshKey('ed25519', { passphrase: 'secret', cipher: 'aes256-ctr', rounds: 1 });
  expect(await ssh(`\uFEFF${newSshKey().private.replaceAll('\n', '\r\n')}`)).toBe('none');
  expect(await ssh(locked.private)).toMatch(/protected by a passphrase/);
  expect(await ssh(locked.public)).toMatch(/is a public key/);
  expect(await ssh(newSshKey().private.slice(0, 200))).toMatch(
    /is not a private key in OpenSSH's format.$/,
  );
  expect(await faultOf(readSshKey(bank.path('in')))).toMatch(/not a file/);

  const generate = (more) =>
    openpgp.generateKey({ userIDs: { email: 'bank@example.com' }, ...more });
  const [open, closed] = [await generate({}), await generate({ passphrase: 'secret' })];
  const pgp = (own) =>
    faultOf(Pgp.load({ bankPgpKeyFile: saved(open.publicKey), ownPgpKeyFile: saved(own) }));
  expect(await pgp(`\uFEFF${open.privateKey.replaceAll('\n', '\r\n')}`)).toBe('none');
  expect(await pgp(closed.privateKey)).toMatch(/protected by a passphrase/);
  expect(await pgp(open.publicKey)).toMatch(/is a public PGP key/);
  expect(await pgp(newSshKey().private)).toMatch(/is not a PGP key.$/);

  const { hostKey } = bank.settings;
  expect(parseFingerprint(` ${hostKey.replace('SHA256', 'sha256')}= `)).toBe(hostKey);
  expect([hostKey.slice(0, -1), hostKey.slice(7), `${hostKey}x`].map(parseFingerprint)).toEqual(
    Array(3).fill(undefined),
  );
});

test("a file is sealed with the newest keys that can do it, if the bank's newest only signs", async () => {
  const folder = scratchFolder();
  it.world.onClose(folder.remove);
  const generate = async (daysAgo, more = {}) =>
    (
      await openpgp.generateKey({
        userIDs: { email: 'bank@example.com' },
        date: new Date(Date.now() - daysAgo * 86_400_000),
        format: 'object',
        ...more,
      })
    ).privateKey;
  const [encrypting, signing] = [await generate(2), await generate(1, { subkeys: [] })];
  const [own, ownExpired] = [await generate(2), await generate(1, { keyExpirationTime: 1 })];
  const files = { bankPgpKeyFile: `${folder.path}/bank`, ownPgpKeyFile: `${folder.path}/own` };
  fs.writeFileSync(
    files.bankPgpKeyFile,
    encrypting.toPublic().armor() + signing.toPublic().armor(),
  );
  fs.writeFileSync(files.ownPgpKeyFile, own.armor() + ownExpired.armor());

  const sealed = await (await Pgp.load(files)).seal(Buffer.from('a payment'));
  const opened = await openpgp.decrypt({
    message: await openpgp.readMessage({ binaryMessage: sealed }),
    decryptionKeys: encrypting,
    verificationKeys: own,
    expectSigned: true,
  });
  expect(opened.data).toBe('a payment');
});

describe.skipIf(!sshd)('on OpenSSH', () => {
  async function startBank(sftpOptions?) {
    const bank = await startOpenSshBank(sshd, sftpOptions);
    it.world.onClose(bank.close);
    return bank;
  }

  test('test tells each cause apart', async () => {
    const [bank, readOnly, noRename] = [
      await startBank(),
      await startBank('-R'),
      await startBank('-P posix-rename,rename'),
    ];
    const [ed25519, ecdsa] = ['ed25519', 'ecdsa'].map(bank.fingerprintOf);
    expect(await faultInTest(bank, { hostKey: bank.fingerprintOf('key') })).toContain(
      `host key is ${ed25519} (ssh-ed25519) or ${ecdsa} (ecdsa-sha2-nistp256), not`,
    );
    expect(bank.logins()).toBe(0);
    expect(await faultInTest(bank, { hostKey: ecdsa })).toBe('none');
    expect(await faultInTest(bank, { keyFile: readOnly.path('key') })).toMatch(/refused the login/);
    expect(await faultInTest(bank, { port: await reservePort() })).toMatch(
      /^Cannot connect .*ECONNREFUSED/,
    );

    const [gone, staging] = [bank.path('gone'), bank.path('staging')];
    expect(await faultInTest(bank, { inbox: gone })).toMatch(/^The inbox .*gone is missing/);
    expect(await faultInTest(bank, { outbox: gone })).toMatch(/^The outbox .*gone is missing/);
    expect(await faultInTest(bank, { outbox: gone, staging })).toMatch(
      /^The outbox .*gone is missing/,
    );
    expect(await faultInTest(bank, { staging: gone })).toMatch(
      /^The staging folder .*gone is missing/,
    );
    expect(await faultInTest(readOnly)).toMatch(/^Cannot write .*: Permission denied/);
    expect(await faultInTest(noRename)).toMatch(/^Cannot rename .*: Permission denied/);
    expect([bank.parts(), noRename.parts(), bank.taken]).toEqual([[], [], []]);
  });

  test.skipIf(!gpg)('files go both ways with GnuPG at the bank', async () => {
    const bank = await startBank();
    const home = bank.path('gnupg');
    fs.mkdirSync(home, { mode: 0o700 });
    it.world.onClose(() => execFileSync('gpgconf', ['--homedir', home, '--kill', 'gpg-agent']));
    const run = (args, input?) =>
      execFileSync(
        gpg,
        [
          '--homedir',
          home,
          '--batch',
          '--pinentry-mode=loopback',
          '--passphrase=',
          ...args.split(' '),
        ],
        { input, stdio: 'pipe' },
      );
    for (const who of ['bank', 'treasury'])
      run(`--quick-generate-key ${who}@example.com future-default`);
    fs.writeFileSync(bank.path('bank.asc'), run('--armor --export bank@example.com'));
    fs.writeFileSync(bank.path('own.gpg'), run('--export-secret-keys treasury@example.com'));

    const customer = await customerOf(it, bank);
    await customer.connect({
      staging: bank.path('staging'),
      bankPgpKeyFile: bank.path('bank.asc'),
      ownPgpKeyFile: bank.path('own.gpg'),
    });
    const payout = await payOut(customer.api, '100');
    await until('the bank has the file', () => bank.taken.length > 0);
    await customer.untilOver(payout);
    const opened = run(`--status-file ${bank.path('status')} --decrypt`, bank.taken[0].bytes);
    expect(opened.toString()).toBe((await customer.download(payout)).text);
    expect(fs.readFileSync(bank.path('status'), 'utf8')).toMatch(
      /GOODSIG \w+ treasury@example.com/,
    );

    const seal = (bytes, options = '') =>
      run(
        `--local-user bank@example.com --recipient treasury@example.com --sign --encrypt${options}`,
        bytes,
      );
    // The spaces make it span many reads.
    const report = statusReport([[payout.payment, 'ACSC']]) + ' '.repeat(700_000);
    bank.put('bomb.pgp', seal(Buffer.alloc(71 * 2 ** 20), ' -z 1'));
    bank.put('status.pgp', seal(report, ' -z 0'));
    await until('the payment settles', async () => (await payout.status()) === 'completed');
    expect((await customer.connection()).unreadable).toEqual([
      { name: 'bomb.pgp', error: expect.stringMatching(/size/i) },
    ]);
  });
});
