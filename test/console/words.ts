import { expect, test } from 'vitest';
import { statusReport } from '../support/bank-messages.ts';
import { settled } from '../support/browser.ts';
import { resolve, tell } from '../support/payouts.ts';
import { IBAN, createPlan, listAll, ok, pay, plan, setRates, swap } from '../support/requests.ts';
import { act, statement } from '../support/statements.ts';
import {
  OWN_IBAN,
  dialog,
  draft,
  holdBack,
  press,
  seconded,
  sees,
  send,
  upload,
} from './fixture.ts';

const FOR_PROGRAMS =
  /\?\w+=|\/api\/|[\da-f]{8}-[\da-f]{4}-|\b[a-z]+_[a-z]+|\b[a-z]+[A-Z][a-z]+|→|Step 0/;

async function expectPlainWords(page, landmark) {
  await sees(page, landmark);
  await settled(page);
  expect(await page.getByRole('main').innerText()).not.toMatch(FOR_PROGRAMS);
}

export function words(it) {
  test('refusals and faults are told without what only programs write', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/import' });
    await upload(page, 'list.csv', `Name,IBAN,Amount\nExample GmbH,${IBAN},1.250\n`);
    await expectPlainWords(page, 'choose the currency of every row');
    await page.getByLabel('Currency of every row').selectOption('EUR');
    await expectPlainWords(page, 'Choose the decimal mark');

    await setRates(api, { USD: '1.25' });
    for (const [steps, landmark] of [
      [
        [pay('1'), swap('EUR', 'USD', { buyAmount: '100', maxSpend: '1' })],
        'and the most to spend is',
      ],
      [[swap('EUR', 'GBP', { amount: '1' })], 'Step 1: No rate is loaded'],
      [
        [
          swap('EUR', 'USD', { amount: '1' }),
          pay({ step: 0 }, 'USD', { beneficiary: { name: 'A', IBAN, BIC: 'COBADEFFXXX' } }),
        ],
        'Step 2: No bank account pays',
      ],
    ]) {
      await page.goto(`/plans/${await createPlan(api, steps)}`);
      await expectPlainWords(page, landmark);
    }
  });

  test("the history and an account's entries hold no ids or codes", async () => {
    const { api, signIn } = await it.company();
    const [payment] = await send(api, [pay('100')]);
    await tell(
      api,
      statement({ IBAN: OWN_IBAN }, 2, 0, [
        { amount: -90, id: payment.endToEndId },
        { amount: -3, ref: 'Fee' },
      ]),
    );
    ok(await resolve(api, payment, 'settled'));
    const fee = (await listAll(api, '/api/bank/lines')).find(
      ({ bankReference }) => bankReference === 'Fee',
    );
    ok(await act(api, fee, 'book', { account: 'main' }));
    const page = await signIn('viewer', { at: '/history' });
    await expectPlainWords(page, 'Flag cleared: A debit that does not fit');
    await page.goto('/accounts/main');
    await expectPlainWords(page, 'From a statement line');
  });

  test("a payment's story has dates, and the code's meaning beside the bank's words", async () => {
    const { api, signIn } = await it.company();
    const [payment] = await send(api, [pay('100')]);
    await tell(api, statusReport([[payment, 'ACCP']]));
    await tell(
      api,
      statusReport([[payment, 'RJCT', 'AC04']]).replace(
        '</Rsn>',
        '$&<AddtlInf>Konto erloschen</AddtlInf>',
      ),
    );
    const page = await signIn('viewer', { at: `/payments/${payment.paymentId}` });
    await expect
      .poll(async () => (await page.locator('.timeline li').allInnerTexts()).slice(-2))
      .toEqual([
        expect.stringMatching(/^The bank accepted it\s+\d+ \w+ \d{4}, \d\d:\d\d$/),
        expect.stringMatching(
          /^It was rejected.*\d\d:\d\d · The account is closed\. \(AC04\) The bank wrote: “Konto erloschen”$/s,
        ),
      ]);
  });

  test("a preparer's Home tells of a plan that was turned down and a payment that came back", async () => {
    const { api, tenant, staff, signIn } = await it.company();
    const page = await signIn('preparer');
    const preparer = await staff.signIn(`preparer@${tenant}.example.com`);
    const [turnedDown, paid] = [
      await draft(preparer, { reference: 'April' }),
      await draft(preparer),
    ];
    ok(
      await (
        await staff.hire('approver')
      ).post(`/api/plans/${turnedDown}/abort`, { reason: 'Wrong month' }),
    );
    const [payment] = ok(await api.post(`/api/plans/${paid}/execute`)).payments;
    ok(await api.post(`/api/bank/files/${payment.fileId}/release`));
    await tell(api, statusReport([[payment, 'RJCT', 'AC04']]));
    await page.reload();
    await sees(
      page.getByRole('row', { name: /Turned down April/ }),
      /Aborted by approver.*: Wrong month/,
    );
    await sees(
      page.getByRole('row', { name: /Rejected Payment to Example GmbH/ }),
      'The account is closed',
    );
  });

  test('a lapsed approval says why it lapsed', async () => {
    const { api, staff, signIn } = await it.company({ approvals: 2 });
    const { planId, planHash } = ok(await api.post('/api/plans', plan([pay('10')])), 201);
    const approvers = [await staff.hire('approver'), await staff.hire('approver')];
    for (const approver of approvers)
      ok(await approver.post(`/api/plans/${planId}/approve`, { planHash }));
    await staff.remove(approvers[0].email);
    const [{ bankAccountId }] = await listAll(api, '/api/bank-accounts');
    await seconded(staff, await api.patch(`/api/bank-accounts/${bankAccountId}`, { accounts: [] }));
    const page = await signIn('viewer', { at: `/plans/${planId}` });
    await sees(page, `${approvers[0].email} no longer counts, since they have been removed`);
    await sees(
      page,
      `${approvers[1].email} no longer counts, since another bank account would pay`,
    );
  });

  test('nothing says that there is no bank account while they load', async () => {
    const { api, signIn } = await it.company();
    await send(api, [pay('10')]);
    const page = await signIn('viewer');
    const release = await holdBack(page, '**/api/bank-accounts?*');
    for (const [at, landmark] of [
      ['/', 'Waiting for you'],
      ['/files', 'Sent or released'],
    ]) {
      await page.goto(at);
      await sees(page, landmark);
      expect(await page.getByRole('main').innerText()).not.toMatch(/No bank account|Default bank/);
    }
    release();
    await sees(page, 'Acme GmbH');
  });

  test('on a phone, the approver sees who is paid before each button', async () => {
    const { api, signIn } = await it.company({ approvals: 1 });
    const amounts = ['9', '10', '700', '8', '85', '6'];
    const planId = await createPlan(
      api,
      amounts.map((amount) => pay(amount)),
    );
    const page = await signIn('approver', { at: `/plans/${planId}` });
    await page.setViewportSize({ width: 375, height: 700 });
    for (const [within, name] of [
      [page, 'Approve'],
      [dialog(page), 'Approve plan'],
    ]) {
      const [payees, button] = [
        within.getByRole('table', { name: 'Who is paid' }),
        within.getByRole('button', { name, exact: true }),
      ];
      await expect
        .poll(() => payees.locator('.money').allInnerTexts())
        .toEqual(['700', '85', '10', '9', '8'].map((amount) => `${amount}.00 EUR`));
      expect((await payees.boundingBox()).y).toBeLessThan((await button.boundingBox()).y);
      await press(page, name);
    }
    await sees(page, 'Approved. No money has moved');
  });
}
