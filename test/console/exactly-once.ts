import { expect, test } from 'vitest';
import { tell } from '../support/payouts.ts';
import { IBAN, availableIn, execute, listAll, ok, pay } from '../support/requests.ts';
import { statement } from '../support/statements.ts';
import {
  OWN_IBAN,
  dialog,
  draft,
  loseAnswers,
  onSlowNetwork,
  press,
  sees,
  typePlan,
  upload,
} from './fixture.ts';

/** With no reference, nothing but its key keeps this plan from being made twice. */
async function startPlan(page) {
  await page.getByRole('link', { name: 'New plan' }).click();
  await typePlan(page);
}

const LIST = `Name,IBAN,Amount,Currency\nExample GmbH,${IBAN},25.00,EUR\n`;

export function exactlyOnce(it) {
  test('lost answers and a reload make one plan, under one key', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer');
    await startPlan(page);
    const keys = await loseAnswers(page, '**/api/plans', 4);
    await press(page, 'Save draft');
    await sees(page, 'may or may not have gone through');

    await page.reload();
    await sees(page, /Creating a plan .* went through/);
    await press(page, 'Save draft');
    await sees(page, 'Paying bank account');
    expect([keys.length, new Set(keys).size]).toEqual([5, 1]);
    expect(await listAll(api, '/api/plans')).toHaveLength(1);

    // Once answered, the same plan again is a new action.
    await page.getByRole('link', { name: 'Home' }).click();
    await startPlan(page);
    await page.getByRole('button', { name: 'Save draft' }).dblclick();
    await sees(page, 'Paying bank account');
    expect(keys).toHaveLength(6);
    expect(await listAll(api, '/api/plans')).toHaveLength(2);
  });

  test('an import that is saved on a slow network, and reloaded, says so and is not made twice', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/import' });
    await upload(page, 'list.csv', LIST);
    await page.getByLabel('From account').selectOption('main');
    await onSlowNetwork(page, 1500, async () => {
      // The answer has come, and the draft's page has not.
      await page.route('**/assets/plan-page-*.js', () => undefined);
      await Promise.all([page.waitForResponse('**/api/plans'), press(page, 'Save draft')]);
    });
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await page.goto('/plans/import');
    await sees(page, /Creating a plan .* went through/);
    await upload(page, 'list.csv', LIST);
    await press(page, 'Save draft');
    await sees(page, 'Your earlier attempt had gone through');
    await sees(page, 'Spreadsheet row 2');
    expect(await listAll(api, '/api/plans')).toHaveLength(1);
  });

  test('a plan that is saved offline is not taken for the one that another tab saves', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/new' });
    await typePlan(page, '11');
    await page.route('**/api/plans', (route) => route.abort('internetdisconnected'));
    await press(page, 'Save draft');
    await sees(page, 'No answer yet');

    const other = await it.anotherTab(page);
    await other.goto('/plans/new');
    await typePlan(other, '22');
    await press(other, 'Save draft');
    await sees(other, 'Paying bank account');
    await other.close();

    await page.unrouteAll();
    await page.reload();
    await sees(page, /Creating a plan .* got no answer/);
    await press(page, 'Save draft');
    await sees(page, 'Paying bank account');
    expect((await listAll(api, '/api/plans')).map(({ steps }) => steps[0].amount)).toEqual([
      '11.00',
      '22.00',
    ]);
  });

  test('an unanswered action that is older than its record is not said to be missing', async () => {
    const { signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/new' });
    await typePlan(page);
    await page.route('**/api/plans', (route) => route.abort('internetdisconnected'));
    await press(page, 'Save draft');
    await sees(page, 'no record of it so far');
    await page.evaluate(() => {
      const sentAt = new Date(Date.now() - 86_400_000).toISOString();
      for (const store of [localStorage, sessionStorage])
        for (const name of Object.keys(store).filter((one) => one.startsWith('form-key ')))
          store.setItem(name, JSON.stringify({ ...JSON.parse(store.getItem(name)), sentAt }));
    });
    await sees(page, 'too long ago for the service to tell');
    await page.getByRole('link', { name: 'Open History' }).click();
    await page.waitForURL('**/history');
  });

  test('a plan that is typed over an unanswered one waits until that result is seen, and is kept', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer', { at: '/plans/new' });
    await typePlan(page, '25');
    await loseAnswers(page, '**/api/plans', 3);
    await press(page, 'Save draft');
    await sees(page, 'No answer yet');
    await typePlan(page, '26');
    for (let presses = 0; presses < 2; presses++)
      await Promise.all([page.waitForResponse('**/api/plans'), press(page, 'Save draft')]);
    await press(page, 'Show that result');
    await sees(page, 'Paying bank account');
    expect(await listAll(api, '/api/plans')).toHaveLength(1);

    await page.goto('/plans/new');
    await sees(page, 'This is as you left it earlier');
    await press(page, 'Save draft');
    await sees(page, 'Paying bank account');
    expect((await listAll(api, '/api/plans')).map(({ steps }) => steps[0].amount)).toEqual([
      '26.00',
      '25.00',
    ]);
  });

  test('a line whose booking had no answer is reopened, and booked again', async () => {
    const { api, signIn } = await it.company();
    await tell(api, statement({ IBAN: OWN_IBAN }, 2, 0, [{ amount: -3, text: 'Fee' }]));
    const [{ lineId, bankAccountId }] = await listAll(api, '/api/bank/lines');
    const page = await signIn('accountant', {
      at: `/reconciliation/${bankAccountId}?line=${lineId}`,
    });
    await loseAnswers(page, '**/book', 3);
    await press(page, 'Book line');
    await sees(page, 'Nothing of this line is open any more');
    await press(page, 'Undo that…');
    await press(page, 'Reopen line');
    await sees(page, 'The line is open again');
    await press(page, 'Book line');
    await sees(page, 'Booked 1 line');
    expect(await availableIn(api, 'main')).toBe('9997.00');
  });

  test('a tab keeps its key although another tab has dealt with it', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer');
    await startPlan(page);
    await loseAnswers(page, '**/api/plans', 3);
    await press(page, 'Save draft');
    await sees(page, 'No answer yet');

    const other = await it.anotherTab(page);
    await other.goto('/');
    await press(other, 'Show the result');
    await other.waitForURL(/plans\/[\da-f-]{36}/);
    await other.close();
    await press(page, 'Save draft');
    await sees(page, 'Paying bank account');
    expect(await listAll(api, '/api/plans')).toHaveLength(1);
  });

  test("a person's unanswered action is neither shown to the next person nor sent as theirs", async () => {
    const { api, tenant, signIn } = await it.company();
    const page = await signIn('preparer');
    await startPlan(page);
    const keys = await loseAnswers(page, '**/api/plans', 3);
    await press(page, 'Save draft');
    await sees(page, /Creating a plan .* went through/);

    // The cookie changes under the open tab, as with a sign-in in another.
    const token = new URL(await it.linkFor(tenant, 'admin', 'preparer')).hash.slice(1);
    await page.request.post('/auth/link', { data: { token }, failOnStatusCode: true });
    await press(page, 'Save draft');
    await sees(page, `admin@${tenant}.example.com has signed in to this browser`);
    await sees(page.getByRole('banner'), `admin@${tenant}.example.com`);
    await expect.poll(() => page.getByLabel('Amount').inputValue()).toBe('');
    await expect.poll(() => page.getByText('Creating a plan').count()).toBe(0);
    expect(keys).toHaveLength(3);

    await signIn('preparer', { at: '/plans/new' });
    await sees(page, /Creating a plan .* went through/);
    await press(page, 'Save draft');
    await sees(page, 'Paying bank account');
    expect([keys.length, new Set(keys).size]).toEqual([4, 1]);
    expect(await listAll(api, '/api/plans')).toHaveLength(1);
  });

  test('a release whose answer is lost says that the file has yet to be downloaded', async () => {
    const { api, signIn } = await it.company();
    const [{ fileId }] = ok(await execute(api, [pay('10')])).payments;
    const page = await signIn('approver', { at: `/files?dialog=release-${fileId}` });
    await loseAnswers(page, '**/release', 3);
    await press(page, 'Release and download');
    await sees(page, 'The file was not saved here');
  });

  test('a key outlives an ended session and edited values', async () => {
    const { api, tenant, signIn } = await it.company();
    const page = await signIn('admin', { at: '/accounts/main?dialog=deposit' });
    await loseAnswers(page, '**/deposits', 3);
    await dialog(page).getByLabel('Amount').fill('5');
    await dialog(page).getByLabel('Reference').fill('first');
    await press(page, 'Book deposit');
    await sees(page, 'No answer yet');

    await page.context().clearCookies();
    await press(page, 'Book deposit');
    await sees(page, 'Your session has ended');
    await page.goto(await it.linkFor(tenant, 'admin'));
    await dialog(page).getByLabel('Reference').fill('second');
    await press(page, 'Book deposit');
    await sees(page, 'Your earlier attempt, with other values, did go through');
    expect(await availableIn(api, 'main')).toBe('10005.00');
  });

  test('an execute whose answer is lost pays once, however it is clicked', async () => {
    const { api, signIn } = await it.company();
    const planId = await draft(api);
    const page = await signIn('approver', { at: `/plans/${planId}` });
    const keys = await loseAnswers(page, '**/execute', 1);
    await press(page, 'Execute');
    await page.getByRole('button', { name: 'Execute and pay' }).dblclick();
    await sees(page, 'Executed. 1 payment queued');
    expect([keys.length, new Set(keys).size]).toEqual([2, 1]);
    expect(await availableIn(api, 'main')).toBe('9990.00');
  });

  test('an edit whose answers are lost makes one draft, although its plan is then aborted', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer', { at: `/plans/new?edit=${await draft(api)}` });
    await page.getByLabel('Amount').fill('11');
    await loseAnswers(page, '**/replace', 3);
    await press(page, 'Save draft');
    await press(page, 'I have seen this');
    await press(page, 'Save draft');
    await sees(page, 'Your earlier attempt had gone through');
    expect((await listAll(api, '/api/plans')).map(({ status }) => status)).toEqual([
      'draft',
      'aborted',
    ]);
  });
}
