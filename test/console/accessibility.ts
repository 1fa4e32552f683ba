import { createRequire } from 'node:module';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const PHONE = { width: 360, height: 740 };

async function seriousFindings(page) {
  const { violations } = await page.evaluate(() =>
    window.axe
      .run({ resultTypes: ['violations'], preload: false })
      .then(({ violations }) => ({ violations })),
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

/** The page as it stands passes axe, and fits a phone. */
export async function expectAccessible(page, label = page.url()) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  expect(await seriousFindings(page), label).toEqual([]);
  const wide = page.viewportSize();
  await page.setViewportSize(PHONE);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  await page.setViewportSize(wide);
  expect(width, label).toBeLessThanOrEqual(PHONE.width);
}
