import { expect, onTestFinished, test } from 'vitest';
import { paymentNow } from '../support/payouts.ts';
import {
  availableIn,
  createPlan,
  execute,
  listAll,
  ok,
  pay,
  transfer,
} from '../support/requests.ts';
import { expectAccessible } from './accessibility.ts';
import { dialog, draft, press, sees } from './fixture.ts';

const BANNER = 'Payments are on hold';

export function holding(it) {
  async function operate(...args) {
    const { code, stderr } = await it.world.cli(...args);
    expect([code, stderr]).toEqual([0, '']);
  }
  const resume = () => operate('resume', '--confirm');
  // A hold is for every tenant, so it must not outlast its test.
  async function hold() {
    onTestFinished(resume);
    await operate('hold');
  }

  test('an open tab shows the hold and its end, with no reload', async () => {
    const { signIn } = await it.company();
    const page = await signIn('viewer', { at: '/history' });
    await sees(page, 'Deposit booked');
    await expect.poll(() => page.getByText(BANNER).count()).toBe(0);
    await hold();
    await sees(page, BANNER);
    await sees(page, 'Payments put on hold');
    await resume();
    await page.getByText(BANNER).waitFor({ state: 'detached' });
    await sees(page, 'Hold on payments ended');
  });

  test('a plan that pays explains the hold, at once if it was refused', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('approver', { at: `/plans/${await draft(api)}?dialog=execute` });
    await sees(dialog(page), 'New beneficiary');
    // Only the refusal can tell the page: until then it is told what it knew, and afterwards nothing.
    const json = await (await page.request.get('/api/me')).json();
    let isRefused = false;
    await page.route('**/api/me', (route) => (isRefused ? route.abort() : route.fulfill({ json })));
    await page.route('**/execute', (route) => {
      isRefused = true;
      return route.fallback();
    });
    await hold();
    await press(page, 'Execute and pay');
    await sees(page, BANNER);
    await sees(dialog(page), 'This plan cannot be executed during the hold');
    await expect
      .poll(() => page.getByRole('button', { name: 'Execute and pay' }).isDisabled())
      .toBe(true);
    await page.unrouteAll();
    await press(page, 'Close');
    await sees(page, 'Why it cannot be executed');
    await expectAccessible(page);

    await page.goto(`/plans/${await createPlan(api, [transfer('1')])}`);
    await press(page, 'Execute');
    await press(page, 'Execute and book');
    await sees(page, 'Completed');
    expect(await availableIn(api, 'main')).toBe('9999.00');
  });

  test('a refusal that arrives after the hold has ended is still told', async () => {
    const { api, signIn } = await it.company();
    const page = await signIn('approver', { at: `/plans/${await draft(api)}?dialog=execute` });
    await page.route('**/execute', async (route) => {
      await hold();
      const response = await route.fetch({ headers: await route.request().allHeaders() });
      await operate('resume', '--confirm');
      await route.fulfill({ response });
    });
    await press(page, 'Execute and pay');
    await sees(dialog(page), 'Your last try met the hold, and paid nothing');
    expect(await availableIn(api, 'main')).toBe('10000.00');
  });

  test('held files are marked, and are released, cancelled or resolved', async () => {
    const { api, tenant } = await it.company();
    const paid = async (...amounts) =>
      ok(
        await execute(
          api,
          amounts.map((one) => pay(one)),
        ),
      ).payments;
    const [cancelled, resolved, other] = await paid('1', '2', '4');
    const [[unconfirmed], [resumed]] = [await paid('8'), await paid('16')];
    // As a send leaves a file that has had no answer.
    await it.world.sql(
      `WITH file AS (UPDATE bank_files SET status = 'submitted', attempts = 1, submitted_at = now(), xml = '<sent/>' WHERE id = $1)
       UPDATE payments SET status = 'submitted' WHERE file_id = $1`,
      [unconfirmed.fileId],
    );
    await operate('hold');
    await operate('resume', '--confirm', '--send', resumed.fileId);

    const page = await it.open(await it.linkFor(tenant, 'approver', 'accountant'));
    await sees(page, '2 files are held');
    const tasks = page.getByRole('table', { name: 'Waiting for you' }).locator('tbody tr');
    await expect
      .poll(() => tasks.allInnerTexts())
      .toEqual([
        expect.stringMatching(/^Ask the bank.*2 files are held.*15\.00/s),
        expect.stringMatching(/^Release.*A file of 1 payment.*16\.00/s),
      ]);
    await page.getByRole('link', { name: '2 files are held' }).click();
    await sees(page, 'A held file never leaves by itself');
    const files = page.getByRole('table', { name: 'Held files' }).locator('tbody tr');
    await expect
      .poll(() => files.allInnerTexts())
      .toEqual([
        expect.stringMatching(/Sent, but not confirmed.*Held.*8\.00.*Release/s),
        expect.stringMatching(/Not sent from here.*Held.*7\.00.*Release/s),
      ]);
    await expectAccessible(page);
    await files.first().getByRole('button', { name: 'Release' }).click();
    await sees(dialog(page), /could pay 8\.00\sEUR twice/);
    await Promise.all([page.waitForEvent('download'), press(page, 'Release and download')]);

    await page.goto(`/plans/${cancelled.planId}`);
    await sees(page.getByRole('table', { name: 'Bank files' }), 'Held');
    await press(page, 'Abort');
    await sees(dialog(page), 'The bank may have these payments already');

    await page.goto(`/payments/${cancelled.paymentId}`);
    await sees(page, 'The bank may or may not have it.');
    await press(page, 'Cancel payment');
    await sees(dialog(page), 'The bank may have this payment already');
    await press(page, 'Cancel and refund');
    await sees(page, 'Payment cancelled by');

    await page.goto(`/payments/${resolved.paymentId}?dialog=resolve`);
    await sees(dialog(page), 'its 1 other payment will no longer be sent');
    await dialog(page).getByLabel('It was paid').check();
    await dialog(page).getByLabel('Note').fill('Case 4711');
    await press(page, 'Record answer');
    await sees(page, /2\.00\sEUR has left main/);
    expect((await paymentNow(api, other)).attentionReason).toBe('delivery_unconfirmed');
    expect(await listAll(api, '/api/bank/files?held=true')).toEqual([]);
    expect(await availableIn(api, 'main')).toBe('9970.00');

    await page.goto(`/payments/${resumed.paymentId}`);
    await sees(page, 'Held file allowed to leave by');
    await sees(page, 'The bank does not have it yet');
    await expect.poll(() => page.getByRole('button', { name: 'Resolve' }).count()).toBe(0);
  });
}
