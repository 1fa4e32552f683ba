import { expect, test } from 'vitest';
import { IBAN, availableIn, execute, listAll, ok, pay } from '../support/requests.ts';
import { dialog, draft, loseAnswers, press, sees } from './fixture.ts';

/** With no reference, nothing but its key keeps this plan from being made twice. */
async function typePlan(page) {
  await page.getByRole('link', { name: 'New plan' }).click();
  await page.getByLabel('From account').selectOption('main');
  await page.getByLabel('Beneficiary', { exact: true }).fill('Example GmbH');
  await page.getByLabel('Currency').selectOption('EUR');
  await page.getByLabel('Amount').fill('25');
  await page.getByLabel('IBAN', { exact: true }).fill(IBAN);
}

export function exactlyOnce(it) {
  test('lost answers and a reload make one plan, under one key', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer');
    await typePlan(page);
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
    await typePlan(page);
    await page.getByRole('button', { name: 'Save draft' }).dblclick();
    await sees(page, 'Paying bank account');
    expect(keys).toHaveLength(6);
    expect(await listAll(api, '/api/plans')).toHaveLength(2);
  });

  test('a tab keeps its key although another tab has dealt with it', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('preparer');
    await typePlan(page);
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
    await typePlan(page);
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
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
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
}
