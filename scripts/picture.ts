// Takes the manual's pictures, from a new sandbox and from the tutorial's walk. Usage: npm run picture
import { walkFirstHour } from '../test/console/first-hour.ts';
import { launchBrowser, openSignedIn, printedLink, settled } from '../test/support/browser.ts';
import { startCluster } from '../test/support/cluster.ts';
import { startMailServer } from '../test/support/mail-server.ts';
import { createSandbox } from '../test/support/sandbox.ts';
import { World } from '../test/support/world.ts';

const WIDE = { viewport: { width: 1280, height: 720 }, deviceScaleFactor: 1.5 };
const NARROW = { viewport: { width: 1080, height: 680 } };

async function take(name, page) {
  await settled(page);
  await page.screenshot({ path: `docs/pictures/${name}.png` });
  console.log(`Wrote docs/pictures/${name}.png`);
}

const [browser, cluster, mail] = await Promise.all([
  launchBrowser(),
  startCluster(),
  startMailServer(),
]);
const [sandbox, world] = [createSandbox(), new World(cluster.url)];
try {
  const { server } = await sandbox.start();
  const page = await openSignedIn(browser, await printedLink(server, 'approver'), WIDE);
  await page.getByRole('button', { name: /Sample Trading/ }).click();
  await page.getByText('First day short').waitFor();
  await take('home', page);
  await page.getByRole('link', { name: 'Suppliers, this week' }).click();
  await page.getByText('Only those with warnings').waitFor();
  await take('draft', page);
  await walkFirstHour({
    world,
    browser,
    mail,
    screen: NARROW,
    look: (name, shown) => take(`first-${name}`, shown),
  });
} finally {
  await Promise.all([browser.close(), sandbox.remove(), world.close(), mail.close()]);
  cluster.remove();
}
