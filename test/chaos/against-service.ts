import { readSettings } from '../../dist/src/platform/config/settings.js';
import { client } from '../support/client.ts';
import { listAll, XML } from '../support/requests.ts';
import { sleep, until } from '../support/wait.ts';
import { accepted } from './answers.ts';
import { countBreaches } from './breaches.ts';
import { startFleet } from './fleet.ts';
import { prepareFullDisk } from './full-disk.ts';
import { openBooks, ORIGIN, setPolicy, startBanks, TENANT } from './group.ts';
import { GUARDS } from './guards.ts';
import { randomStream } from '../support/random.ts';
import { allowForRates, operate } from './operation.ts';
import { newRestoreTally } from './restore.ts';
import { newTally, retryingClient } from './retrying-client.ts';
import { storm } from './storm.ts';

const BANKING_DAY_MS = 4000;
const CATCH_UP_SECONDS = 120;

/** A 409 names the execution but not its file. A plan that has none counts as a file never taken. */
async function lookUpUnnamedFiles(api, operations) {
  for (const operation of operations.filter(({ pays, messageId }) => pays && !messageId)) {
    const [file] = await listAll(api, `/api/bank/files?planId=${operation.planId}`);
    operation.messageId = file?.messageId ?? `none for ${operation.planId}`;
  }
}

function messagePoster({ gates }, send) {
  const path = '/api/bank/messages';
  return (xml) =>
    gates.uploads.pass(async () => accepted(path, (await send(path, xml, XML)).answers[0]));
}

const closeDay = (companies, options?) =>
  Promise.all(companies.map(({ bank, door }) => door.deliver(bank.closeDay(options))));

async function whileBanksAreOpen(companies, work) {
  let isOpen = true;
  const days = (async () => {
    while (isOpen) await Promise.all([closeDay(companies), sleep(BANKING_DAY_MS)]);
  })();
  try {
    return await work();
  } finally {
    isOpen = false;
    await days;
    await closeDay(companies, { isLast: true });
  }
}

/** What has not happened by then shows as a breach. */
const catchUp = (what, probe) =>
  until(what, probe, CATCH_UP_SECONDS).catch(({ message }) => console.error(message));

/** Two APIs, two workers and four banks, under every fault. Every count in `breaches` must be zero. */
export async function chaosAgainstService(options) {
  const fleet = await startFleet();
  const { world } = fleet;
  try {
    await world.cli('migrate');
    const guardOff = GUARDS[options.without];
    if (guardOff?.afterMigration) await world.sql(guardOff.afterMigration);
    await prepareFullDisk(world);
    const companies = await startBanks(world, options.seed);
    const doors = companies.map(({ door }) => door);
    const gateway = doors.at(-1);
    fleet.servers = doors.flatMap(({ server }) => server ?? []);
    const apiKey = await world.apiKey(TENANT);
    const env = { ...options.env, BANK_URL: gateway.url, BANK_TENANT: TENANT, PUBLIC_URL: ORIGIN };
    const startApi = () => fleet.add(fleet.apis, { ...env, LOG_LEVEL: 'warn' }, ['--role', 'api']);
    const startWorker = () => fleet.add(fleet.workers, env, ['--role', 'worker']);
    await Promise.all([startApi(), startApi(), startWorker(), startWorker()]);
    const urls = fleet.apis.map(({ server }) => server.url);
    const [api, bankTally] = [client(urls[0], apiKey), newTally()];
    const uploads = randomStream(options.seed, 'uploads');
    const postMessage = messagePoster(
      fleet,
      retryingClient(urls, apiKey, uploads, bankTally, fleet.spells),
    );
    gateway.post = postMessage;
    const { leaseMs } = readSettings({ ...options.env, DATABASE_URL: world.databaseUrl });
    const restores = newRestoreTally();
    Object.assign(fleet, { api, companies, postMessage, leaseMs, guardOff, restores });
    await openBooks(world, api, companies);
    fleet.approvers = await setPolicy(world, urls[0]);

    const result = await whileBanksAreOpen(companies, async () => {
      const stormed = await storm(fleet, apiKey, options, (...args) =>
        operate(fleet, ...args, options.paysOneIn),
      );
      const unsent = "bank_files WHERE stopped_by IS NULL AND upload_state IS DISTINCT FROM 'gone'";
      await catchUp('every file has left', async () => (await world.count(unsent)) === 0);
      return stormed;
    });
    options.onStage?.('every file has left');
    const filesPut = doors.reduce((sum, door) => sum + (door.filesPut ?? 0), 0);
    await catchUp(
      'every inbox file is applied',
      async () => (await world.count('inbox_files WHERE error IS NULL')) === filesPut,
    );
    await gateway.uploading;
    if (gateway.failure) throw gateway.failure;

    options.onStage?.("the banks' messages are applied");
    const { firstDifference } = result.tally;
    if (firstDifference) console.error(`The first answers that differed: ${firstDifference}`);
    result.tally.serverErrors += bankTally.serverErrors;
    await lookUpUnnamedFiles(api, result.operations);
    await allowForRates(api, result.operations);
    const breaches = await countBreaches(fleet, api, companies, result);
    const [atBanks, atGuards] = [whatBanksDid(companies), whatGuardsMet(fleet, result.tally)];
    return { ...result, atBanks, atGuards, breaches, crashes: fleet.crashes };
  } finally {
    for (const trouble of [...fleet.crashes, ...fleet.loggedErrors]) console.error(trouble);
    await fleet.stop();
  }
}

function whatGuardsMet({ spells, restores, refusedOnHold, counts }, tally) {
  return {
    ...counts,
    'writes that failed open': spells.bypasses,
    'requests repeated across a fault': tally.lateRepeats,
    'retries shown the plan as it is now': tally.plansShownAsNow,
    'retries told that it was executed': tally.alreadyExecuted,
    ...restores.happened,
    'executions refused on hold': refusedOnHold,
  };
}

function whatBanksDid(companies) {
  const total = (countIn) => companies.reduce((sum, company) => sum + (countIn(company) ?? 0), 0);
  return {
    'bank files by SFTP': total(({ bank, door }) => door.server && bank.files.size),
    'bank files by the gateway': total(({ bank, door }) => door.url && bank.files.size),
    'faults of the gateway': total(({ door }) => door.faults),
    'inbox files': total(({ door }) => door.filesPut),
    'bank messages sent twice': total(({ bank }) => bank.messagesRepeated),
    'double debits injected': total(({ bank }) => bank.debitedTwice.size),
    'fees injected': total(({ bank }) => bank.fees),
  };
}
