import { expect, test } from 'vitest';
import { payTo, randomIban } from '../support/bank-accounts.ts';
import { openOffice } from '../support/office.ts';
import { faults, listAll, ok, refused, transfer } from '../support/requests.ts';
import { times } from '../support/wait.ts';

const NOTE = { note: 'Called back' };
const supplier = (name = 'Stahl AG') => ({ name, IBAN: randomIban() });

async function add(who, party) {
  const path = `/api/beneficiaries/${ok(await who.post('/api/beneficiaries', party), 201).beneficiaryId}`;
  return {
    path,
    verify: (by, more?) => by.post(`${path}/verify`, { ...NOTE, ...more }),
    block: (by) => by.post(`${path}/block`, { note: 'Forged' }),
  };
}

export function register(it) {
  test('an entry is verified by somebody else, and its history says how', async () => {
    const { api, staff, maker, first } = await openOffice(it, 0);
    const entry = await add(maker, supplier());
    refused(await entry.verify(maker), 403, 'four_eyes_required');
    refused(await entry.verify(api), 403, 'forbidden');
    refused(
      await (await add(await staff.keyOf(first), supplier())).verify(first),
      403,
      'four_eyes_required',
    );
    expect(faults(await entry.verify(first, { note: ' ' }))).toHaveProperty('note');
    for (const answer of await times(3, () => entry.verify(first)))
      expect(ok(answer).status).toBe('verified');
    const { beneficiaryId, version } = ok(await api.get(entry.path));

    ok(await entry.block(api));
    refused(await api.delete(entry.path), 409, 'beneficiary_blocked');
    refused(await entry.verify(first, { version }), 409, 'changed_meanwhile');
    ok(await entry.verify(first));
    ok(await first.delete(entry.path));
    refused(await api.get(entry.path), 404, 'not_found');
    const history = (await listAll(api, `/api/history?subject=${beneficiaryId}`)).reverse();
    expect(history.map(({ action, detail }) => [action.split('.')[1], detail.note])).toEqual([
      ['added', undefined],
      ['verified', 'Called back'],
      ['blocked', 'Forged'],
      ['verified', 'Called back'],
      ['deleted', undefined],
    ]);
  });

  test('an account is in it once, however it is typed and whoever races, and is found as people type', async () => {
    const { api } = await openOffice(it, 0);
    const { IBAN } = supplier();
    const spaced = IBAN.toLowerCase().replace(/.{4}/g, '$& ');
    const answers = await times(4, (n) =>
      api.post('/api/beneficiaries', {
        name: 'Müller & Söhne',
        IBAN: n % 2 ? spaced : IBAN,
        code: '70001',
      }),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409]);
    expect(new Set(answers.map(({ json }) => json.beneficiaryId)).size).toBe(1);
    await add(api, supplier());
    const found = async (query) =>
      (await listAll(api, `/api/beneficiaries?${new URLSearchParams(query)}`, 1)).length;
    for (const q of ['mueller', 'MULLER', 'Müller & S', spaced, '70001'])
      expect(await found({ q }), q).toBe(1);
    expect([await found({ status: 'unverified' }), await found({ status: 'verified' })]).toEqual([
      2, 0,
    ]);
  });

  test('a verified name and account count as paid before, and an unverified one changes nothing', async () => {
    const { maker, first, draft } = await openOffice(it, 0);
    const party = supplier();
    const runs = [
      await draft([payTo('1', { ...party, name: 'Stahl A.G.' })]),
      await draft([payTo('2', supplier())]),
    ];
    const codes = () =>
      Promise.all(
        runs.map(async (run) => ok(await run.simulate()).warnings.map(({ code }) => code)),
      );
    const entry = await add(maker, party);
    expect(await codes()).toEqual([['new_beneficiary'], ['new_beneficiary']]);
    ok(await entry.verify(first));
    expect(await codes()).toEqual([[], ['beneficiary_changed']]);
  });

  test('a blocked account is never paid, under any name or as an account number', async () => {
    const { api, first, draft } = await openOffice(it, 1);
    const { IBAN } = supplier();
    const address = { town: 'Köln', country: 'DE' };
    const runs = await Promise.all(
      [
        { IBAN },
        ...[IBAN, IBAN.slice(12)].map((accountNumber) => ({
          accountNumber,
          BIC: 'COBADEFF',
          address,
        })),
      ].map((party) => draft([transfer('1'), payTo('1', party)])),
    );
    ok(await runs[0].approve(first));
    ok(await (await add(api, { name: 'Another name', IBAN })).block(api));
    for (const run of runs)
      for (const answer of [await run.simulate(), await run.approve(first), await run.execute()])
        expect(refused(answer, 422, 'beneficiary_blocked').step).toBe(1);
  });

  test('a block that commits while the execution waits for its funds stops it', async () => {
    const { api, company, draft } = await openOffice(it, 0);
    const party = supplier();
    const [entry, run] = [await add(api, party), await draft([payTo('1', party)])];
    const release = await it.world.hold('SELECT FROM accounts WHERE name = $1 FOR NO KEY UPDATE', [
      company.account,
    ]);
    const executing = run.execute();
    await it.world.untilBlocked();
    ok(await entry.block(api));
    await release();
    refused(await executing, 422, 'beneficiary_blocked');
  });

  test('under verifiedOnly, only a verified name and account is paid', async () => {
    const { staff, company, maker, first, draft } = await openOffice(it, 0);
    await staff.policy({ verifiedOnly: true });
    const party = supplier();
    const refusalOf = async (payee) =>
      refused(await (await draft([payTo('1', payee)])).execute(), 422, 'beneficiary_unverified')
        .detail;
    expect(await refusalOf(party)).toMatch('not in the register');
    expect(await refusalOf({ IBAN: company.IBAN })).toMatch('not in the register');
    const entry = await add(maker, party);
    expect(await refusalOf(party)).toMatch('not been verified');
    ok(await entry.verify(first));
    expect(await refusalOf({ ...party, name: 'Somebody else' })).toMatch('another name');
    ok(await (await draft([payTo('1', party)])).execute());
  });

  test("a plan's maker cannot verify the payees that a colleague has registered from it", async () => {
    const { api, staff, maker, first, draft } = await openOffice(it, 0);
    ok(await (await staff.hire('preparer')).post(`${(await draft()).path}/payees`));
    const [{ beneficiaryId }] = await listAll(api, '/api/beneficiaries');
    refused(
      await maker.post(`/api/beneficiaries/${beneficiaryId}/verify`, NOTE),
      403,
      'four_eyes_required',
    );
    ok(await first.post(`/api/beneficiaries/${beneficiaryId}/verify`, NOTE));
  });

  test("a draft's new payees are registered in one go", async () => {
    const { api, maker, first, draft } = await openOffice(it, 0);
    const [known, one, other] = ['Known', 'One', 'Other'].map(supplier);
    ok(await (await add(maker, known)).verify(first));
    const { path } = await draft([
      transfer('1'),
      ...[{ ...known, name: 'Unknown' }, one, one, other].map((party) => payTo('1', party)),
    ]);
    const answers = await times(2, () => maker.post(`${path}/payees`));
    expect(answers.map((answer) => ok(answer).added).sort()).toEqual([0, 2]);
    expect(
      ok(await api.get(`${path}/payees`)).data.map(({ step, status, sameName }) => [
        step,
        status,
        sameName,
      ]),
    ).toEqual([
      [1, 'verified', false],
      [2, 'unverified', true],
      [3, 'unverified', true],
      [4, 'unverified', true],
    ]);
  });
}
