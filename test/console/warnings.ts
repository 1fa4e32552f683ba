import { expect, test } from 'vitest';
import { createPlan, execute, ok, pay } from '../support/requests.ts';
import { newIban } from '../support/statements.ts';
import { dialog, draft, press, sees } from './fixture.ts';

const to = (name, IBAN, amount = '10', more = {}) =>
  pay(amount, 'EUR', { beneficiary: { name, IBAN }, ...more });
const button = (within, name) => within.getByRole('button', { name, exact: true });

export function warnings(it) {
  test('a plan that lacks funds shows its warnings and all that it lacks, and blames no step', async () => {
    const { api, signIn } = await it.company();
    const [first, second] = [newIban(), newIban()];
    ok(await execute(api, [to('Stahl AG', first, '99'), to('Holz GmbH', second)]));
    const planId = await createPlan(api, [
      to('Stahl A.G.', first, '9800'),
      to('Holz', first, '200'),
      to('Holz', second, '20'),
    ]);
    const page = await signIn('approver', { at: `/plans/${planId}` });
    await sees(page, /For the whole plan, main needs 129\.00\sEUR more than it has available/);
    await sees(page, /Unusual amount Stahl A\.G\., step 1/);
    await sees(page, /Account number changed Holz, step 2/);
    expect(await page.getByRole('alert').innerText()).not.toMatch(/step/i);
    await press(page, 'Execute');
    await sees(dialog(page), 'Insufficient funds');
    expect(await button(page, 'Execute and pay').isDisabled()).toBe(true);
  });

  test('a list that equals an earlier draft leads to that draft', async () => {
    const { api, signIn } = await it.company();
    const steps = (remittance) => [pay('10', 'EUR', { remittance })];
    await createPlan(api, steps('RE-1001'), { reference: 'The first' });
    const page = await signIn('approver', {
      at: `/plans/${await createPlan(api, steps('Rechnung RE-1001'))}`,
    });
    await page.getByRole('link', { name: 'See that draft' }).first().click();
    await page.getByRole('heading', { name: 'The first' }).waitFor();
  });

  test('a plan that cannot be checked can be neither approved nor executed', async () => {
    const { api, signIn } = await it.company();
    const planId = await draft(api);
    const page = await signIn('approver');
    const cutOff = () => page.route('**/simulate', (route) => route.abort());
    await cutOff();
    await page.goto(`/plans/${planId}`);
    await sees(page, 'The plan could not be checked');
    for (const name of ['Approve', 'Execute'])
      await expect.poll(() => button(page, name).isDisabled()).toBe(true);

    await page.unrouteAll();
    await press(page, 'Check again');
    await sees(page, 'New beneficiary');
    await cutOff();
    await press(page, 'Approve');
    await sees(dialog(page), 'The plan could not be checked');
    expect(await button(page, 'Approve plan').isDisabled()).toBe(true);
  });
}
