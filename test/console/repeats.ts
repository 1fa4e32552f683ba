import { expect, test } from 'vitest';
import {
  IBAN,
  availableIn,
  createPlan,
  execute,
  listAll,
  ok,
  pay,
  statusOf,
} from '../support/requests.ts';
import { expectAccessible } from './accessibility.ts';
import { dialog, loseAnswers, press, sees } from './fixture.ts';

const invoice = (number, more = {}) => pay('10', 'EUR', { remittance: `RE-${number}`, ...more });
const question = (page, step) => page.getByRole('group', { name: `Step ${step}`, exact: true });
const tick = (page, step) => page.getByLabel(`Pay step ${step} as well`);
const payButton = (page) => page.getByRole('button', { name: 'Execute and pay' });

async function rowsOf(page, step) {
  await tick(page, step).waitFor();
  const rows = await question(page, step).getByRole('row').allInnerTexts();
  return rows.map((row) => row.trim().replaceAll('\u00a0', ' ').split('\t'));
}

async function allowedIn(api, planId) {
  const history = await listAll(api, `/api/history?subject=${planId}`);
  return history.find(({ action }) => action === 'plan.executed').detail.allowedDuplicates;
}

export function repeats(it) {
  test('each repeat stands beside what it repeats, and is confirmed by itself', async () => {
    const { api, signIn } = await it.company();
    const first = invoice(1, { reference: 'AP-1', amount: '7' });
    const [earlier] = ok(await execute(api, [first], { reference: 'May' })).payments;
    const again = invoice(1, { reference: 'AP-1', remittance: 'Rest' });
    const planId = await createPlan(api, [again, invoice(2), invoice(2, { remittance: 're 2' })]);
    const page = await signIn('approver', { at: `/plans/${planId}?dialog=execute` });
    await payButton(page).dblclick();
    await sees(page, '2 steps may pay an invoice again');

    const account = 'DE89 3704 0044 0532 0130 00';
    await expect
      .poll(() => rowsOf(page, 1))
      .toEqual([
        ['Step 1', 'Earlier payment'],
        ['Beneficiary', 'Example GmbH', 'Example GmbH'],
        ['Their account', account, account],
        ['Amount', '10.00 EUR', '7.00 EUR'],
        ['Message', 'Rest', 'RE-1'],
        ['Our invoice id', 'AP-1', 'AP-1'],
        [
          'Pay on',
          'As soon as possible',
          expect.stringContaining(earlier.executionDate.slice(0, 4)),
        ],
        ['Status', 'Not paid yet', 'Queued'],
        ['Plan', 'This plan', 'May'],
      ]);
    await expect
      .poll(() => rowsOf(page, 3))
      .toEqual(
        expect.arrayContaining([
          ['Step 3', 'Step 2'],
          ['Message', 're 2', 'RE-2'],
        ]),
      );
    await expect.poll(() => dialog(page).getByRole('checkbox').count()).toBe(2);
    await expect.poll(() => dialog(page).getByRole('checkbox', { checked: true }).count()).toBe(0);
    await expect.poll(() => dialog(page).innerText()).not.toMatch(/allowDuplicate|step 0/i);
    await expectAccessible(page);

    await tick(page, 1).check();
    await page.keyboard.press('Enter');
    await question(page, 1).getByRole('link', { name: 'Earlier payment' }).click();
    await page.waitForURL(`**/payments/${earlier.paymentId}`);
    await page.goBack();
    await page.reload();
    await sees(page, '1 of 2 steps confirmed');
    await expect.poll(() => payButton(page).isDisabled()).toBe(true);
    expect((await statusOf(api, planId)).status).toBe('draft');

    await tick(page, 3).check();
    await payButton(page).dblclick();
    await sees(page, 'Executed. 3 payments queued');
    expect(await allowedIn(api, planId)).toEqual([0, 2]);
    expect(await availableIn(api, 'main')).toBe('9963.00');
    await page.getByRole('link', { name: 'History' }).click();
    await sees(page, 'Paid again on purpose: steps 1, 3');
  });

  test('a repeat that arises meanwhile is asked about too, and the other answers stand', async () => {
    const { api, signIn } = await it.company();
    ok(await execute(api, [invoice(1), invoice(2)]));
    const planId = await createPlan(api, [invoice(1), invoice(2), invoice(3), invoice(4)]);
    const page = await signIn('approver', { at: `/plans/${planId}?dialog=execute` });
    await payButton(page).click();
    await tick(page, 1).check();
    await tick(page, 2).check();

    // Someone else pays the second invoice once more, and the third.
    const other = await createPlan(api, [invoice(2), invoice(3)], { reference: 'Other' });
    ok(await api.post(`/api/plans/${other}/execute`, { allowDuplicateSteps: [0] }));
    const payAsItNowStands = async () => {
      await payButton(page).click();
      await press(page, 'I have seen this');
      await payButton(page).click();
    };
    await payAsItNowStands();
    await sees(page, '1 of 3 steps confirmed');
    await expect.poll(() => rowsOf(page, 2)).toContainEqual(['Plan', 'This plan', 'Other']);
    await expect.poll(() => tick(page, 1).isChecked()).toBe(true);
    await tick(page, 2).check();
    await tick(page, 3).check();

    // And the fourth, at the last moment.
    const beforeItArrives = (work) =>
      page.route('**/execute', (route) => work().then(() => route.fallback()), { times: 1 });
    await beforeItArrives(() => execute(api, [invoice(4)]));
    await payAsItNowStands();
    await sees(page, '3 of 4 steps confirmed');
    expect((await statusOf(api, planId)).status).toBe('draft');
    await tick(page, 4).check();

    // Then the first once more, as the request that confirms it is on its way.
    const last = await createPlan(api, [invoice(1)], { reference: 'Last' });
    await beforeItArrives(() =>
      api.post(`/api/plans/${last}/execute`, { allowDuplicateSteps: [0] }),
    );
    await payAsItNowStands();
    await sees(page, '3 of 4 steps confirmed');
    await expect.poll(() => rowsOf(page, 1)).toContainEqual(['Plan', 'This plan', 'Last']);
    await tick(page, 1).check();
    await payButton(page).click();
    await sees(page, 'Executed. 4 payments queued');
    expect(await allowedIn(api, planId)).toEqual([0, 1, 2, 3]);
  });

  test('confirmed repeats are paid once although answers are lost', async () => {
    const { api, signIn } = await it.company();
    const planId = await createPlan(api, [invoice(1), invoice(1)]);
    const page = await signIn('approver', { at: `/plans/${planId}?dialog=execute` });
    await payButton(page).click();
    await tick(page, 2).check();
    await page.route('**/execute', (route) => route.abort());
    await payButton(page).click();
    await sees(page, 'No answer yet');
    await page.unrouteAll();

    await page.reload();
    const keys = await loseAnswers(page, '**/execute', 1);
    await payButton(page).click();
    await sees(page, 'Executed. 2 payments queued');
    expect([keys.length, new Set(keys).size]).toEqual([2, 1]);
    expect(await availableIn(api, 'main')).toBe('9980.00');
  });

  test('a dialog stays until its answer comes, and a refusal outlives it', async () => {
    const { api, signIn } = await it.company();
    const planId = await createPlan(api, [invoice(1)]);
    const page = await signIn('approver', { at: `/plans/${planId}?dialog=execute` });
    const held = new Promise((resolve) => void page.route('**/execute', resolve));
    await payButton(page).click();
    const route = await held;
    await page.keyboard.press('Escape');
    await expect
      .poll(() => dialog(page).getByRole('button', { name: 'Close' }).isDisabled())
      .toBe(true);

    ok(await api.post(`/api/plans/${planId}/execute`));
    await dialog(page).waitFor({ state: 'detached' });
    await route.fallback();
    await sees(page, /already been executed/);
    expect(await availableIn(api, 'main')).toBe('9990.00');
  });

  test('a thousand repeats are read a page at a time, and closing forgets the answers', async () => {
    const { api, signIn } = await it.company();
    const steps = Array.from({ length: 1000 }, (_, index) => invoice(index, { amount: '1' }));
    ok(await execute(api, steps));
    const planId = await createPlan(api, steps);
    const page = await signIn('approver', { at: `/plans/${planId}?dialog=execute` });
    const read = new Set();
    await page.route('**/api/payments/*', (route) => {
      read.add(route.request().url());
      return route.fallback();
    });
    await payButton(page).click();
    await tick(page, 5).check();
    await press(page, 'Next');
    await tick(page, 10).check();
    await expect.poll(() => rowsOf(page, 10)).toContainEqual(['Message', 'RE-9', 'RE-9']);
    await sees(page, '2 of 1,000 steps confirmed');
    expect(read.size).toBe(10);

    await press(page, 'Close');
    await press(page, 'Execute');
    await payButton(page).click();
    await sees(page, '0 of 1,000 steps confirmed');
    expect(await availableIn(api, 'main')).toBe('9000.00');
  });

  test('our invoice id goes from the form to the review and the payment', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/new' });
    await page.getByLabel('From account').selectOption('main');
    await page.getByLabel('Beneficiary', { exact: true }).fill('Example GmbH');
    await page.getByLabel('Currency').selectOption('EUR');
    await page.getByLabel('Amount').fill('25');
    await page.getByLabel('IBAN', { exact: true }).fill(IBAN);
    await page.getByLabel('Our invoice id').fill('AP-77');
    await press(page, 'Save draft');
    await sees(page, 'Our invoice id: AP-77');

    const [{ planId }] = await listAll(api, '/api/plans');
    const [payment] = ok(await api.post(`/api/plans/${planId}/execute`)).payments;
    expect(payment).toMatchObject({ reference: 'AP-77', remittance: null, planReference: null });
    await page.goto(`/payments/${payment.paymentId}`);
    await expect
      .poll(() => page.locator('dt:text-is("Our invoice id") + dd').innerText())
      .toBe('AP-77');
  });

  test("the sandbox's draft with warnings asks about its repeated licence", async () => {
    const plans = await listAll(it.sandboxApi, '/api/plans');
    const { planId } = plans.find(({ reference }) => reference === 'Suppliers, this week');
    const link = await it.linkFor('sandbox', 'approver');
    const page = await it.open(link, { at: `/plans/${planId}?dialog=execute` });
    await payButton(page).click();
    await sees(page, '1 step may pay an invoice again');
    await expect
      .poll(() => rowsOf(page, 3))
      .toEqual(
        expect.arrayContaining([
          ['Amount', '2,380.00 EUR', '2,380.00 EUR'],
          ['Message', 'Licence 2291', 'Licence 2291'],
          ['Status', 'Not paid yet', 'Settled'],
          ['Plan', 'This plan', 'Suppliers, last run'],
        ]),
      );
  });
}
