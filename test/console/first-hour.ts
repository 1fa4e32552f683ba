import { writeStatement } from '../../dist/src/sandbox/statement-xml.js';
import { newPage, openSignedIn } from '../support/browser.ts';

const OWN_IBAN = 'DE02120300000000202051';
const STATEMENT = writeStatement({
  messageId: 'First',
  number: OWN_IBAN,
  asset: 'EUR',
  day: '2026-03-02',
  opening: 25_000_00n,
  entries: [],
});

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const follow = (page, name) => page.getByRole('link', { name }).first().click();
const sees = (page, words) => page.getByText(words).filter({ visible: true }).first().waitFor();
async function fillIn(within, values) {
  for (const [label, value] of Object.entries(values)) {
    const field = within.getByLabel(label, { exact: true });
    await (Array.isArray(value) ? field.selectOption(value[0]) : field.fill(value));
  }
}

/**
 * The tutorial's walk: three commands on an empty database, and then only the browser and mail. It gives the file
 * that is released. `look` is called at each view that the tutorial shows.
 */
export async function walkFirstHour({ world, browser, mail, screen = {}, look }) {
  await world.cli('migrate');
  const server = await world.serve({ ...mail.settings, MAIL_SIGN_IN: 'true' });
  const printed = await world.cli(
    'tenants',
    'create',
    'example',
    '--admin',
    'admin@example.com',
    '--approver',
    'cfo@example.com',
  );
  const [admin, cfo] = await Promise.all(
    printed.stdout
      .match(/\/sign-in#\S+/g)
      .map((path) => openSignedIn(browser, server.url + path, screen)),
  );
  const next = async (step) => (await follow(admin, 'Home'), follow(admin, step));

  await sees(admin, 'Make the first payment');
  await look('home', admin);
  await follow(admin, 'Add a company');
  await fillIn(admin.getByRole('dialog'), {
    "Company's name": 'Müller Holding GmbH',
    Currency: ['EUR'],
    IBAN: OWN_IBAN,
  });
  await look('company', admin);
  await press(admin, 'Add');
  await sees(admin, 'with the account mueller-holding-gmbh');

  await next('Add your colleagues');
  await fillIn(admin, { 'Email address': 'clerk@example.com' });
  await admin.getByLabel(/^Preparer/).check();
  await press(admin, 'Propose');
  await sees(admin, 'A change waits for approval');
  await cfo.goto(
    /http\S+/.exec((await mail.next({ email: 'cfo@example.com' }, /proposal waits/)).text)[0],
  );
  await press(cfo, 'Approve');
  await press(cfo, 'Approve proposal');
  await sees(cfo, 'Approved, and done.');

  await next('Upload the first statement');
  await admin
    .locator('input[type=file]')
    .setInputFiles({ name: 'statement.xml', mimeType: '', buffer: Buffer.from(STATEMENT) });
  await sees(admin, 'Read as a statement');
  await next('Book its opening balance');
  await follow(admin, 'Opening balance');
  await press(admin, 'Book line');
  await sees(admin, 'Booked 1 line');

  const clerk = await newPage(browser, server.url, screen);
  await clerk.goto(
    /http\S+/.exec((await mail.next({ email: 'clerk@example.com' }, /have been added/)).text)[0],
  );
  await fillIn(clerk, { 'Email address': 'clerk@example.com' });
  await press(clerk, 'Send me a link');
  await sees(clerk, 'Look in your mail');
  await clerk.goto(
    /http\S+/.exec((await mail.next({ email: 'clerk@example.com' }, /link to sign in/)).text)[0],
  );
  await follow(clerk, 'New plan');
  await fillIn(clerk, {
    'From account': ['mueller-holding-gmbh'],
    Beneficiary: 'Example Logistics GmbH',
    Currency: ['EUR'],
    Amount: '1250',
    IBAN: 'DE89370400440532013000',
  });
  const offered = await clerk.getByLabel('From account').locator('option').allInnerTexts();
  await press(clerk, 'Save draft');

  await cfo.goto(
    /http\S+/.exec((await mail.next({ email: 'cfo@example.com' }, /plan waits/)).text)[0],
  );
  await press(cfo, 'Approve');
  await sees(cfo.getByRole('dialog'), 'This account has never been paid.');
  await look('approve', cfo);
  await press(cfo, 'Approve plan');
  await press(cfo, 'Execute');
  await press(cfo, 'Execute and pay');
  await press(cfo, 'Release');
  const [download] = await Promise.all([
    cfo.waitForEvent('download'),
    press(cfo, 'Release and download'),
  ]);
  return {
    offered,
    xml: Buffer.concat(await (await download.createReadStream()).toArray()).toString(),
  };
}
