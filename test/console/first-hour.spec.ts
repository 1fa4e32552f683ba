import { expect, onTestFinished, test } from 'vitest';
import { findChromium, launchBrowser } from '../support/browser.ts';
import { expectCleanAudit, newWorld } from '../support/fixture.ts';
import { startMailServer } from '../support/mail-server.ts';
import { expectAccessible } from './accessibility.ts';
import { walkFirstHour } from './first-hour.ts';

test.skipIf(!findChromium())(
  'a team gets from an empty database to a released payment with three commands',
  async () => {
    const [world, browser, mail] = await Promise.all([
      newWorld('template0'),
      launchBrowser(),
      startMailServer(),
    ]);
    onTestFinished(() => Promise.all([browser.close(), world.close(), mail.close()]));
    const { offered, xml } = await walkFirstHour({
      world,
      browser,
      mail,
      look: (name, page) => expectAccessible(page, name),
    });
    expect(offered).toEqual(['Choose…', 'mueller-holding-gmbh · Müller Holding GmbH']);
    expect(xml).toMatch(/<Nm>Mueller Holding GmbH<\/Nm>[^]*>1250\.00<[^]*DE89370400440532013000/);
    expect(await world.count('api_keys')).toBe(0);
    await expectCleanAudit(world);
  },
);
