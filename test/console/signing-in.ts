import { expect, test } from 'vitest';
import { dialog, press, sees } from './fixture.ts';

export function signingIn(it) {
  test('an ended session comes back to the same place, with what was typed', async () => {
    const { tenant, signIn } = await it.company();
    const page = await signIn('admin', { at: '/accounts/main?dialog=deposit' });
    await dialog(page).getByLabel('Amount').fill('12.50');
    await dialog(page).getByLabel('Reference').fill('kept');
    await page.context().clearCookies();
    await press(page, 'Book deposit');
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();

    const link = await it.linkFor(tenant, 'admin');
    await page.goto(link);
    await expect.poll(() => dialog(page).getByLabel('Reference').inputValue()).toBe('kept');
    expect(page.url()).toBe(`${it.url}/accounts/main?dialog=deposit`);

    await press(page, 'Close');
    await press(page, 'Sign out');
    await page.getByLabel('Sign-in link').fill(link);
    await page.keyboard.press('Enter');
    await sees(page, 'A link works once');
    expect((await page.request.get('/api/me')).status()).toBe(401);
  });
}
