import { expect, test } from 'vitest';
import { keptNow, wasEverKept } from '../../dist/src/banking/accounts/kept-accounts.js';
import {
  QR_BILL,
  TURKISH_IBAN,
  openCompany,
  payTo,
  postBankAccount,
  randomIban,
  releaseFileOf,
} from '../support/bank-accounts.ts';
import { textsIn } from '../support/bank-messages.ts';
import { OWN_ACCOUNT, openBankAccounts } from '../support/payouts.ts';
import {
  IBAN,
  createPlan,
  deposit,
  execute,
  faults,
  listAll,
  ok,
  openAccount,
  pay,
  plan,
  refused,
} from '../support/requests.ts';
import { times } from '../support/wait.ts';

export function bankAccounts(it) {
  const patch = (api, { bankAccountId }, changes) =>
    api.patch(`/api/bank-accounts/${bankAccountId}`, changes);
  const payerOf = async (api, account) =>
    ok(await execute(api, [pay('1')], { account })).payments[0].bankAccountId;
  const historyOf = async (api, { bankAccountId }) =>
    (await listAll(api, `/api/history?subject=${bankAccountId}`)).reverse();

  test('a listed account pays from its own bank account, and never from a default', async () => {
    const api = await it.tenant();
    await openBankAccounts(api, 'EUR', 'USD');
    const [company, unlisted] = [await openCompany(api), await openAccount(api, { EUR: '5' })];
    const [euros] = ok(await api.get('/api/bank/accounts')).data;
    expect([await payerOf(api, company.account), await payerOf(api, unlisted)]).toEqual([
      company.bankAccountId,
      euros.bankAccountId,
    ]);

    await deposit(api, company.account, 'USD', '5');
    const refusal = refused(
      await execute(api, [pay('1'), pay('1', 'USD')], { account: company.account }),
      422,
      'bank_account_missing',
    );
    expect(refusal).toMatchObject({ step: 1, detail: expect.stringContaining('uses no default') });
    ok(await patch(api, company, { accounts: [] }));
    expect(await payerOf(api, company.account)).toBe(euros.bankAccountId);
  });

  test("a payment's bank account is fixed at execution, and its details when the file is submitted", async () => {
    const [first, second] = [await openCompany(it.api), await openCompany(it.api)];
    const [payment] = (await first.run([pay('1')])).payments;
    ok(
      await patch(it.api, first, {
        accounts: [],
        name: 'Renamed GmbH',
        initiatorId: 'K-1',
        BIC: 'cobadeff',
      }),
    );
    ok(await patch(it.api, second, { accounts: [first.account] }));
    const xml = await releaseFileOf(it.api, payment);
    expect(['IBAN', 'Nm', 'BICFI'].map((tag) => textsIn(xml, tag)[0])).toEqual([
      first.IBAN,
      'Renamed GmbH',
      'COBADEFF',
    ]);
    ok(await patch(it.api, first, { name: 'Renamed again' }));
    expect((await it.api.get(`/api/bank/files/${payment.fileId}`)).text).toBe(xml);
  });

  test('PUT names the default: the bank account with that number, made if new', async () => {
    const api = await it.tenant();
    await openBankAccounts(api, 'EUR');
    const company = await openCompany(api, { address: { town: 'Bonn', country: 'DE' } });
    const put = async (holder) => ok(await api.put('/api/bank/accounts/EUR', holder)).bankAccountId;
    expect(await put({ name: 'Parent', IBAN: company.IBAN, BIC: 'COBADEFF' })).toBe(
      company.bankAccountId,
    );
    const all = await listAll(api, '/api/bank-accounts', 1);
    expect(all).toMatchObject([
      {
        name: 'Parent',
        isDefault: true,
        connection: null,
        accounts: [company.account],
        address: { town: 'Bonn' },
      },
      { ...OWN_ACCOUNT, isDefault: false },
    ]);
    expect(await put(OWN_ACCOUNT)).toBe(all[1].bankAccountId);
    expect(ok(await api.get('/api/bank/accounts')).data).toMatchObject([OWN_ACCOUNT]);

    await openCompany(api, { accountNumber: '77', BIC: 'CHASUS33' });
    refused(
      await postBankAccount(api, [], { accountNumber: '7-7', BIC: 'CHASUS33' }),
      409,
      'bank_account_exists',
    );
    refused(
      await api.put('/api/bank/accounts/EUR', { name: 'X', accountNumber: '77', BIC: 'BOTKJPJT' }),
      409,
      'bank_account_exists',
    );
  });

  test('every batch is a file of its own, whether PUT or POST made its bank account', async () => {
    const api = await it.tenant();
    await openBankAccounts(api, 'EUR', 'USD');
    const account = await openAccount(api, { EUR: '50', USD: '50' });
    const steps = [pay('1'), payTo('2', { IBAN: TURKISH_IBAN }), pay('3', 'USD'), pay('4')];
    const filesOfRun = async () => {
      const { planId } = ok(await execute(api, steps, { account }));
      const files = (await listAll(api, `/api/bank/files?planId=${planId}`)).reverse();
      return files.map(({ count, totals, bankAccountId }) => [count, totals, bankAccountId]);
    };
    const filesFrom = (euros, dollars) => [
      [2, { EUR: '5.00' }, euros.bankAccountId],
      [1, { EUR: '2.00' }, euros.bankAccountId],
      [1, { USD: '3.00' }, dollars.bankAccountId],
    ];
    const defaults = ok(await api.get('/api/bank/accounts')).data;
    expect(await filesOfRun()).toEqual(filesFrom(defaults[0], defaults[1]));
    const euros = ok(await postBankAccount(api, [account]), 201);
    const dollars = ok(await postBankAccount(api, [account], { asset: 'USD' }), 201);
    expect(await filesOfRun()).toEqual(filesFrom(euros, dollars));
  });

  test('a refused bank account leaves nothing behind', async () => {
    const api = await it.tenant();
    const company = await openCompany(api);
    refused(
      await postBankAccount(api, [], { IBAN: company.IBAN.toLowerCase() }),
      409,
      'bank_account_exists',
    );
    refused(await postBankAccount(api, ['main', company.account]), 409, 'account_already_banked');
    refused(await postBankAccount(api, ['main', 'nobody']), 422, 'unknown_account');
    expect(await listAll(api, '/api/bank-accounts')).toHaveLength(1);
    ok(await postBankAccount(api, [company.account], { IBAN: company.IBAN, asset: 'USD' }), 201);
    refused(await it.api.get(`/api/bank-accounts/${company.bankAccountId}`), 404, 'not_found');
    refused(await patch(it.api, company, { label: 'Mine' }), 404, 'not_found');
    refused(
      await postBankAccount(await it.tenant(undefined, ['plans', 'execute', 'release']), []),
      403,
      'forbidden',
    );
  });

  test('of racing requests, one gets the number, one the ledger account, and one default remains', async () => {
    const [api, number] = [await it.tenant(), randomIban()];
    const statuses = async (request) =>
      (await times(6, request)).map(({ status }) => status).sort();
    const oneWins = [201, 409, 409, 409, 409, 409];
    expect(await statuses(() => postBankAccount(api, [], { IBAN: number }))).toEqual(oneWins);
    expect(await statuses(() => postBankAccount(api, ['main']))).toEqual(oneWins);
    expect(
      await statuses(() =>
        api.put('/api/bank/accounts/EUR', { ...OWN_ACCOUNT, IBAN: randomIban() }),
      ),
    ).toEqual(Array(6).fill(200));
    expect(ok(await api.get('/api/bank/accounts')).data).toHaveLength(1);
  });

  test('what says which account it is cannot change, and the history shows what did', async () => {
    const numbers = {
      asset: 'GBP',
      accountNumber: '31926819',
      sortCode: '60 16 13',
      BIC: 'NWBKGB2L',
    };
    const company = await openCompany(it.api, numbers);
    const others = {
      asset: 'EUR',
      IBAN,
      accountNumber: '1',
      sortCode: '200000',
      routingNumber: '021000021',
      BIC: 'BARCGB22',
    };
    expect(Object.keys(faults(await patch(it.api, company, { ...others, accounts: [] })))).toEqual(
      Object.keys(others),
    );
    await times(2, async () => ok(await patch(it.api, company, { ...numbers, label: 'Payroll' })));
    expect(ok(await it.api.get(`/api/bank-accounts/${company.bankAccountId}`))).toMatchObject({
      sortCode: '601613',
      label: 'Payroll',
      accounts: [company.account],
    });
    expect(await historyOf(it.api, company)).toMatchObject([
      { action: 'bank_account.created', actor: { type: 'key' } },
      {
        action: 'bank_account.changed',
        detail: { old: { label: null }, new: { label: 'Payroll' } },
      },
    ]);
  });

  test('PUT knows a number however it is punctuated, and shows it as it was last given', async () => {
    const api = await it.tenant();
    const put = async (accountNumber) =>
      ok(
        await api.put('/api/bank/accounts/USD', {
          name: 'Example Inc',
          accountNumber,
          BIC: 'CHASUS33',
        }),
      );
    const { bankAccountId } = await put('12-345');
    expect(await put('12345')).toMatchObject({ bankAccountId, accountNumber: '12345' });
    expect(ok(await api.get('/api/bank-accounts')).data).toMatchObject([
      { accountNumber: '12345' },
    ]);
  });

  test('an optional field is removed only when clear names it', async () => {
    const optional = {
      BIC: 'COBADEFF',
      address: { town: 'Berlin', country: 'DE' },
      initiatorId: 'K-4711',
      label: 'Payroll',
    };
    const company = await openCompany(it.api, optional);
    const blanks = { BIC: null, address: null, initiatorId: '', label: '', accounts: null };
    expect(ok(await patch(it.api, company, blanks))).toMatchObject(optional);
    expect(faults(await patch(it.api, company, { clear: ['name'] })).clear).toMatch(/some of BIC/);
    expect(faults(await patch(it.api, company, { clear: ['label'], label: 'New' })).label).toMatch(
      /left out/,
    );

    ok(await patch(it.api, company, { clear: Object.keys(optional) }));
    const { BIC, address, initiatorId, label, accounts } = ok(
      await it.api.get(`/api/bank-accounts/${company.bankAccountId}`),
    );
    expect({ BIC, address, initiatorId, label, accounts }).toEqual({
      label: null,
      accounts: [company.account],
    });
    expect((await historyOf(it.api, company)).at(-1).detail.old).toEqual(optional);

    const numbered = await openCompany(it.api, { accountNumber: '4711', BIC: 'CHASUS33' });
    expect(faults(await patch(it.api, numbered, { clear: ['BIC'] })).BIC).toMatch(
      /cannot be changed/,
    );
  });

  test('it is remembered where a ledger account has been kept, by a list or by default', async () => {
    const api = await it.tenant('movers');
    const [{ id: tenantId }] = await it.world.sql("SELECT id FROM tenants WHERE name = 'movers'");
    const database = await it.world.database;
    const setDefault = async () =>
      ok(await api.put('/api/bank/accounts/EUR', { ...OWN_ACCOUNT, IBAN: randomIban() }));
    const first = await setDefault();
    const own = ok(await postBankAccount(api, ['main']), 201);
    const second = await setDefault();
    ok(await patch(api, own, { accounts: ['treasury'] }));
    const late = await openAccount(api);
    const keeping = async ({ bankAccountId }) => [
      await keptNow(database, tenantId, bankAccountId),
      await Promise.all(
        ['main', 'treasury', late].map((name) =>
          wasEverKept(database, tenantId, bankAccountId, name),
        ),
      ),
    ];
    expect(await keeping(first)).toEqual([[], [true, true, false]]);
    expect(await keeping(own)).toEqual([['treasury'], [true, true, false]]);
    expect(await keeping(second)).toEqual([
      [late, 'main'],
      [true, true, true],
    ]);
  });

  test.each([
    [{ accountNumber: '1' }, 'BIC', /sortCode or a routingNumber/],
    [{ accountNumber: '00000001', sortCode: '20-00' }, 'sortCode', /six digits/],
    [{ accountNumber: '1', routingNumber: '000000000' }, 'routingNumber', /all zeros/],
    [{ accountNumber: '1', routingNumber: '021000022' }, 'routingNumber', /check digit/],
    [
      { accountNumber: '1', routingNumber: '021000021', sortCode: '200000' },
      'routingNumber',
      /left out/,
    ],
    [{ IBAN: 'GB29NWBK60161331926819', sortCode: '200000' }, 'sortCode', /in that IBAN/],
    [{ IBAN: QR_BILL.IBAN }, 'IBAN', /QR-IBAN/],
    [{ IBAN: { toString: 1 } }, 'IBAN', /string/],
    [{ asset: 'BGN' }, 'asset', /withdrawn/],
    [{ initiatorId: 'Kunde_Ä' }, 'initiatorId', /Latin letters/],
    [{ accounts: ['main', 'system:payouts'] }, 'accounts[1]', /account name/],
    [{ accounts: 'main' }, 'accounts', /list/],
  ])('the bank account %j is refused at %s', async (fields, path, message) => {
    expect(faults(await postBankAccount(it.api, [], fields))).toEqual({
      [path]: expect.stringMatching(message),
    });
  });

  test.each([
    [
      { beneficiary: { name: 'X', IBAN: QR_BILL.IBAN }, creditorReference: '0'.repeat(27) },
      'creditorReference',
      /all zeros/,
    ],
    [{ creditorReference: 'RF19539007547034' }, 'creditorReference', /check digits/],
    [{ creditorReference: 'Invoice 7' }, 'creditorReference', /remittance/],
    [{ creditorReference: 'RF18539007547034', remittance: 'x' }, 'creditorReference', /left out/],
    [{ creditorReference: QR_BILL.reference }, 'creditorReference', /needs the bill's QR-IBAN/],
    [
      { beneficiary: { name: 'X', IBAN: QR_BILL.IBAN }, remittance: 'x' },
      'creditorReference',
      /QR reference/,
    ],
    [
      {
        beneficiary: { name: 'X', IBAN: QR_BILL.IBAN },
        creditorReference: `${QR_BILL.reference.slice(0, -1)}8`,
      },
      'creditorReference',
      /check digits/,
    ],
    [
      {
        beneficiary: { name: 'X', IBAN: QR_BILL.IBAN },
        creditorReference: QR_BILL.reference,
        asset: 'USD',
      },
      'asset',
      /CHF or EUR/,
    ],
    [{ priority: 'soon' }, 'priority', /normal, urgent, instant/],
    [{ chargeBearer: 'OUR' }, 'chargeBearer', /SHAR, DEBT, CRED/],
    [{ asset: 'ANG' }, 'asset', /withdrawn/],
    [{ asset: 'CHE' }, 'asset', /fund code/],
  ])('the payment %j is refused at %s', async (fields, path, message) => {
    expect(faults(await it.api.post('/api/plans', plan([pay('1', 'EUR', fields)])))).toEqual({
      [`steps[0].${path}`]: expect.stringMatching(message),
    });
  });

  test('what no scheme can carry is refused at execution, in a plan stored before the rule too', async () => {
    const { account } = await openCompany(it.api);
    await deposit(it.api, account, 'BGN', '5');
    const stored = async (step) => {
      const planId = await createPlan(it.api, [pay('1')], { account });
      const steps = JSON.stringify([step]);
      await it.world.sql(
        "UPDATE plans SET terms = jsonb_set(terms::jsonb, '{steps}', $2) WHERE id = $1",
        [planId, steps],
      );
      return refused(await it.api.post(`/api/plans/${planId}/execute`), 422, 'scheme_unavailable')
        .detail;
    };
    expect(await stored(payTo('1', { IBAN: TURKISH_IBAN }, { priority: 'instant' }))).toMatch(
      /instant/,
    );
    expect(await stored(pay('1', 'BGN'))).toMatch(/BGN.*withdrawn/);
    expect(await stored(payTo('1', { IBAN: QR_BILL.IBAN }))).toMatch(/QR-IBAN/);
  });
}
