import { expect, test } from 'vitest';
import { printedLink, settled } from '../support/browser.ts';
import { listAll } from '../support/requests.ts';
import { expectAccessible } from './accessibility.ts';
import { draft, sees } from './fixture.ts';

/** Each address of the sample group, with words that show that it is not empty. */
async function samplePages(api) {
  const plans = await listAll(api, '/api/plans');
  const planNamed = (name) => `/plans/${plans.find(({ reference }) => reference === name).planId}`;
  const [{ paymentId }] = await listAll(api, '/api/payments?needsAttention=true');
  const lines = await listAll(api, '/api/bank/lines');
  const { bankAccountId, lineId } = lines.find(({ secondDebitOf }) => secondDebitOf.length > 0);
  const booked = lines.find(({ ruleId }) => ruleId);
  const [{ statementId }] = await listAll(api, '/api/bank/statements?assigned=false');
  const [{ id }] = await listAll(api, '/api/bank/unmatched');
  const { bankAccountId: short } = (await listAll(api, '/api/bank-accounts')).find(
    ({ overdraft }) => overdraft,
  );
  const due = (await listAll(api, '/api/expected')).find(
    ({ reference }) => reference === 'WAREHOUSE-1',
  );
  return {
    '/': 'Ask the bank',
    [`/?bank=${short}`]: 'First day short',
    [`/?bank=${short}&as=table`]: 'Show as a chart',
    [`/?day=${due.date}`]: 'Example Estates Ltd',
    [`/plans/new?fund=${short}`]: 'It is short from',
    '/expected': 'WAREHOUSE-1',
    '/expected?dialog=new': 'Due on',
    '/expected?dialog=paste': 'Rows from a spreadsheet',
    '/closing': 'Close month',
    [`/reconciliation/${short}?view=journal`]: 'Example Wholesale',
    '/plans': 'Partly paid|In progress',
    '/plans/new': 'Save draft',
    '/plans/import': 'Choose or drop',
    [planNamed('Suppliers, this week')]: 'Account number changed',
    [`${planNamed('Suppliers, this week')}?dialog=execute`]: 'Execute and pay',
    '/payments': 'Settled',
    [`/payments/${paymentId}`]: 'Plan executed by approver@example.com',
    [`/payments/${paymentId}?dialog=resolve`]: 'It was paid',
    '/files': 'Release',
    '/reconciliation': 'Not reconciled',
    '/reconciliation?view=lines': 'Example Retail AG',
    [`/reconciliation?view=unmatched&dialog=apply-${id}`]: 'to Example Tooling',
    [`/reconciliation?view=unmatched&dialog=put-aside-${id}`]: 'Put report aside',
    [`/reconciliation/${bankAccountId}`]: 'Match and settle',
    [`/reconciliation/${bankAccountId}?line=${lineId}`]: 'This is a second debit',
    [`/reconciliation/${booked.bankAccountId}?line=${booked.lineId}`]: 'by the rule for “Card fee”',
    [`/reconciliation?view=statements&dialog=assign-${statementId}`]: 'Whose account is 4711',
    '/accounts': 'treasury',
    '/accounts/main': 'Available after',
    '/bank-accounts?dialog=new': 'Pays for these accounts',
    '/rates': 'Made-up samples',
    '/history': 'Sample Holding GmbH · EUR',
  };
}

export function everyPage(it) {
  test('has samples, opens by its address, passes axe and fits a phone', async () => {
    const page = await it.open(
      await it.linkFor('sandbox', 'approver', 'preparer', 'accountant', 'admin'),
    );
    for (const [address, words] of Object.entries(await samplePages(it.sandboxApi))) {
      // Loading the console and axe again for each address would cost more than the checks do.
      expect((await page.request.get(address)).status(), address).toBe(200);
      await page.evaluate((to) => history.pushState(history.state, '', to), address);
      await sees(page, new RegExp(words));
      await settled(page);
      await expectAccessible(page, address);
    }
  }, 180_000);

  test("the sandbox's printed link signs in a viewer, who is offered no action", async () => {
    const page = await it.page();
    await page.goto(await printedLink(it.server, 'viewer'));
    await page.getByRole('link', { name: 'Plans', exact: true }).click();
    await page.getByRole('link', { name: 'Suppliers, this week' }).click();
    await sees(page, 'Only an approver can execute it.');
    await expect.poll(() => page.getByRole('main').getByRole('button').count()).toBe(0);
    await page.goto('/plans/new');
    await sees(page, 'Only a preparer can make a plan.');
  });

  test('a list pages on the server, and says when it is empty or has failed', async () => {
    const { api, signIn } = await it.company();
    for (let count = 0; count < 26; count++) await draft(api, { reference: `Run ${count}` });
    const page = await signIn('viewer', { at: '/plans' });
    await page.getByRole('button', { name: 'Next' }).click();
    await sees(page, 'Run 0');
    await page.reload();
    await sees(page, 'Run 0');
    await expect.poll(() => page.locator('tbody tr').count()).toBe(1);

    await page.route('**/api/payments*', (route) => route.abort());
    await page.getByRole('link', { name: 'Payments' }).click();
    await sees(page, 'The service could not be reached.');
    await page.unrouteAll();
    await page.getByRole('button', { name: 'Try again' }).click();
    await sees(page, 'No payments yet.');
  });
}
