import { expect, test } from 'vitest';
import { payTo, randomIban } from '../support/bank-accounts.ts';
import { paymentNow } from '../support/payouts.ts';
import { IBAN, createPlan, listAll, ok, pay, setRates, swap } from '../support/requests.ts';
import { expectAccessible } from './accessibility.ts';
import { COLLEAGUE, dialog, draft, fillIn, loseAnswers, press, sees, send } from './fixture.ts';

const rowsOf = (page, name) =>
  page.getByRole('table', { name }).locator('tbody tr').allInnerTexts();

export function controls(it) {
  test("the sandbox's other tenant has a queue, urgent first, and every page of the controls", async () => {
    const page = await it.open(
      await it.linkFor('controlled', 'viewer', 'approver', 'preparer', 'admin'),
      { at: '/approvals' },
    );
    await expect
      .poll(() => rowsOf(page, 'Waiting for me'))
      .toEqual(
        [/^Urgent.*Overdue freight/s, /Book debits with “Card fee”/, /Suppliers, this week/].map(
          (words) => expect.stringMatching(words),
        ),
      );
    await expectAccessible(page);
    await page.getByRole('link', { name: /Book debits/ }).click();
    await sees(page, 'nobody is asked to look at it');
    await expectAccessible(page);
    for (const [address, words] of Object.entries({
      '/policy':
        /over 50,000\sEUR, or in any other currency, needs 2 approvals, one of them from somebody in cfo/,
      '/policy?dialog=edit': 'That is cfo@controlled.example.com',
      '/approvals?view=proposals': 'Card fee',
      '/beneficiaries?dialog=new': 'can never be changed',
      '/beneficiaries?status=blocked': 'Example Logistics',
    })) {
      await page.goto(address);
      await sees(page, words);
      await expectAccessible(page, address);
    }
    await page.getByRole('link', { name: /Example Logistics/ }).click();
    await sees(page, 'The letter with this account was forged');
    await expectAccessible(page);
  });

  test('an admin turns approvals on, sees who would approve, and cannot turn them off alone', async () => {
    const { api, tenant, staff, signIn } = await it.company();
    const colleague = await signIn('approver', COLLEAGUE);
    await staff.appoint(`approver@${tenant}.example.com`, 'cfo');
    const page = await signIn('admin');
    await sees(page, 'No control is on');
    await page.getByRole('link', { name: 'See the policy' }).click();
    await sees(page, /raise its overdraft; expect a debit; reopen a period/);
    await press(page, 'Edit policy');
    await press(page, 'Add a rule');
    await press(page, 'Add a limit');
    await fillIn(dialog(page), {
      Approvals: '2',
      'One of them from': ['cfo'],
      'Only over': '50 000',
      Currency: ['EUR'],
    });
    await press(page, 'Save policy');
    await sees(dialog(page), 'only 1 of the people');
    await fillIn(dialog(page), { Approvals: '1' });
    await press(page, 'Save policy');
    await sees(page, 'The policy is changed');
    expect(ok(await api.get('/api/policy')).rules).toEqual([
      { over: { EUR: '50000' }, approvals: 1, group: 'cfo' },
    ]);
    await fillIn(page.getByRole('main'), {
      'Paid from': ['main'],
      'Paid in': ['EUR'],
      Paying: '900000',
    });
    await sees(page, `from somebody in cfo. approver@${tenant}.example.com can approve`);

    await press(page, 'Edit policy');
    await press(page, 'Remove rule');
    await press(page, 'Propose policy');
    await sees(page, 'A change waits for approval');
    expect(ok(await api.get('/api/policy')).rules).toHaveLength(1);
    await colleague.reload();
    await colleague.getByRole('link', { name: 'Change the policy' }).click();
    await press(colleague, 'Approve');
    await sees(dialog(colleague), 'a single person can then pay');
    await press(colleague, 'Approve proposal');
    await sees(colleague, 'Approved, and done.');
    expect(ok(await api.get('/api/policy')).rules).toEqual([]);
  });

  test('a resolution is proposed once though its answer is lost, and never shown as done', async () => {
    const { api, staff, signIn } = await it.company();
    const [payment] = await send(api, [pay('100')]);
    await staff.set({ approvals: 1 });
    const page = await signIn('accountant', {
      at: `/payments/${payment.paymentId}?dialog=resolve`,
    });
    await sees(dialog(page), 'until a second person has approved');
    await loseAnswers(page, '**/resolve', 1);
    await dialog(page).getByLabel('It was not paid').check();
    await dialog(page).getByRole('textbox').fill('The bank said so');
    await dialog(page).locator('button[type=submit]').click();
    await sees(page, 'A change waits for approval');
    const [{ proposalId }, ...others] = await listAll(api, '/api/proposals');
    expect([others, (await paymentNow(api, payment)).status]).toEqual([[], 'submitted']);

    const colleague = await signIn('approver', {
      ...COLLEAGUE,
      at: `/proposals/${proposalId}?dialog=approve`,
    });
    await sees(dialog(colleague), 'that would pay it twice');
    await page.goto(`/proposals/${proposalId}`);
    await press(page, 'Withdraw');
    await fillIn(dialog(page), { Reason: 'It was paid after all' });
    await press(page, 'Withdraw proposal');
    await sees(page, 'The proposal is withdrawn');
    await colleague.reload();
    await sees(colleague, 'It was paid after all');
    await expect.poll(() => colleague.getByRole('button', { name: /Approve/ }).count()).toBe(0);
  });

  test("a draft's payees are registered in one go, verified by a colleague, and filled in next time", async () => {
    const { api, signIn } = await it.company();
    const planId = await createPlan(api, [
      payTo('1', { name: 'Müller GmbH', IBAN }),
      payTo('2', { IBAN: randomIban() }),
    ]);
    const page = await signIn('preparer', { at: `/plans/${planId}` });
    await press(page, 'Register 2 new payees');
    await press(page, 'Add to the register');
    await sees(page, '2 beneficiaries are added');

    const colleague = await signIn('approver', { ...COLLEAGUE, at: '/beneficiaries?q=mueller' });
    await colleague.getByRole('link', { name: 'Müller GmbH' }).click();
    await press(colleague, 'Verify');
    await fillIn(dialog(colleague), { 'How was it confirmed?': 'Called <them> back' });
    await press(colleague, 'Verify account');
    await sees(colleague, 'Müller GmbH is verified.');
    await sees(colleague, 'Called <them> back');

    await page.goto('/plans/new');
    await fillIn(page, { Beneficiary: 'Muel' });
    await press(page, 'Fill in');
    await expect
      .poll(async () =>
        (await page.getByLabel('IBAN', { exact: true }).inputValue()).replaceAll(' ', ''),
      )
      .toBe(IBAN);
  });

  test('a draft says why its approval has lapsed, and offers no Execute', async () => {
    const { api, staff, signIn } = await it.company({ approvals: 1 });
    await setRates(api, { USD: '1' });
    const planId = await createPlan(api, [swap('EUR', 'USD', { amount: '981' })]);
    const page = await signIn('approver', { at: `/plans/${planId}?dialog=approve` });
    await fillIn(dialog(page), { 'What did you check? (optional)': 'The order' });
    await press(page, 'Approve plan');
    await sees(page, 'It has the approvals it needs.');
    await sees(page, 'The order');
    await setRates(api, { USD: '100' });
    await page.reload();
    await sees(page, /no longer counts.*2%/);
    await expect.poll(() => page.getByRole('button', { name: /Execute/ }).count()).toBe(0);

    await staff.policy({ verifiedOnly: true });
    await page.goto(`/plans/${await draft(api)}`);
    await sees(page, 'only verified beneficiaries');
  });

  test('the approver of a converted payment that was not paid reads the refund that is made', async () => {
    const { api, staff, signIn } = await it.company();
    await setRates(api, { USD: '1.25' });
    const [{ paymentId }] = await send(api, [pay('1250', 'USD', { fromAsset: 'EUR' })]);
    await staff.hire('approver');
    await staff.set({ approvals: 1 });
    const answer = { status: 'rejected', note: 'Case 17' };
    const { proposalId } = ok(await api.post(`/api/payments/${paymentId}/resolve`, answer), 202);
    const page = await signIn('approver', { at: `/proposals/${proposalId}` });
    await sees(page, /1,000\.00\sEUR goes back to main/);
  });
}
