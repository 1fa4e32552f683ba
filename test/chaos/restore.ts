import { ok } from '../support/requests.ts';
import { SENDING_STEPS } from '../support/sftp-bank.ts';
import { sleep, until } from '../support/wait.ts';
import { backUp } from './backup.ts';
import { messageIdOf } from './book-keeping-bank.ts';

const UNSENT = 'SELECT id, connection FROM bank_files WHERE stopped_by IS NULL';
const UPLOAD_STEPS = SENDING_STEPS.filter((step) => !step.endsWith('LOGIN'));
// A rename that was stalled would still deliver its file.
const STEPS_SHORT_OF_DELIVERY = UPLOAD_STEPS.filter((step) => !step.endsWith('RENAME'));
// One that is being sent, and one that waits behind it.
const BACKLOG_AT_EACH_BANK = 2;
// By then the dead workers' leases are over, so all that could leave has had its chance.
const LEASES_ON_HOLD = 3;
// Longer than the pause between a connection's polls.
const TIME_TO_LEAVE_MS = 4000;

export const newRestoreTally = () => ({
  happened: {
    'unsent or unconfirmed files in the dumps': 0,
    'of those, taken by a bank after the dump': 0,
    'of those, sent by the operator': 0,
    'bank messages posted by the operator': 0,
  },
  breaches: {
    'restores not noticed': 0,
    'audits failed after a restore': 0,
    'sign-ins or new files on hold': 0,
    'held files not listed': 0,
    'held files that left by themselves': 0,
  },
});

const sum = (items, countIn) => items.reduce((total, item) => total + countIn(item), 0);
const filesAtBanks = ({ companies }) => new Map(companies.flatMap(({ bank }) => [...bank.files]));
const atBank = (fleet, fileId) => filesAtBanks(fleet).get(messageIdOf(fileId));
const isTaken = (fleet, fileId) => atBank(fleet, fileId)?.timesTaken > 0;
const goesTo = ({ name, door }) => {
  return ({ connection }) => connection === (door.server ? name : null);
};

async function command({ world }, ...args) {
  const { code, stdout, stderr } = await world.cli(...args);
  if (code !== 0) throw new Error(`${args.join(' ')} ended with ${code}: ${stderr}`);
  return stdout;
}

async function listHeldFiles(fleet) {
  const [files] = (await command(fleet, 'resume')).split('Drafts that pay');
  return files.match(/^[\da-f-]{36}(?=\t)/gm) ?? [];
}

/** The banks stall while the clients work, so files pile up. The clients then wait, and lose nothing. */
async function dumpWithBacklog(fleet, random, unreached) {
  const { world, companies, gates } = fleet;
  for (const company of companies)
    company.door.stall(random.pick(company === unreached ? STEPS_SHORT_OF_DELIVERY : UPLOAD_STEPS));
  await until('every bank has files waiting', async () => {
    const unsent = await world.sql(UNSENT);
    const waiting = unsent.filter(({ id }) => !isTaken(fleet, id));
    return companies.every((each) => waiting.filter(goesTo(each)).length >= BACKLOG_AT_EACH_BANK);
  });
  await gates.clients.close();
  // From here on, the banks' messages may be missing from the dump.
  for (const { bank } of companies) bank.archive = [];
  await Promise.all(companies.map(({ door }) => door.uploading));
  return backUp(fleet);
}

/** All that the dump will not know. One bank stays stalled, so that some files never reach it. */
async function sendBacklog(fleet, unreached) {
  const { world, companies } = fleet;
  const files = (await world.sql(UNSENT)).filter((file) => !goesTo(unreached)(file));
  for (const { door } of companies.filter((each) => each !== unreached)) door.goOn();
  await until('the banks take the backlog', () => files.every(({ id }) => isTaken(fleet, id)), 120);
}

/** The runbook's first two steps, but for `hold`: the service must notice by itself. */
async function replaceInstallation(fleet, backup) {
  const { world, companies, gates, restores, guardOff } = fleet;
  const members = [...fleet.apis, ...fleet.workers];
  await gates.uploads.close();
  await Promise.all(members.map(({ server }) => server.kill('SIGKILL')));
  const stoppedAt = performance.now();
  for (const { door } of companies) door.goOn();
  await backup.restore();
  if (guardOff?.afterRestore) await world.sql(guardOff.afterRestore);
  await command(fleet, 'migrate');
  restores.breaches['audits failed after a restore'] += Number(
    (await world.cli('audit')).code !== 0,
  );
  return { stoppedAt, start: () => Promise.all(members.map((member) => member.start())) };
}

/** Sign-ins and new files, of which there must be none on hold. */
const countStirrings = async ({ world, servers }) =>
  sum(servers, ({ counts }) => counts['before LOGIN'] ?? 0) + (await world.count('bank_files'));

/** Clients work on, and those whose plan pays are refused. */
async function runOnHold(fleet, stoppedAt) {
  const { api, gates, restores, leaseMs } = fleet;
  const { onHold } = ok(await api.get('/api/me'));
  restores.breaches['restores not noticed'] += Number(!onHold);
  const refusedBefore = fleet.refusedOnHold;
  await gates.paying.close();
  fleet.repeatsAsked += 1;
  gates.clients.open();
  gates.uploads.open();
  await sleep(Math.max(TIME_TO_LEAVE_MS, stoppedAt + LEASES_ON_HOLD * leaseMs - performance.now()));
  if (onHold) await until('a payment is refused', () => fleet.refusedOnHold > refusedBefore);
}

/** Only what the banks have issued so far. A late report leaves its file held after the hold. */
async function postBankMessages({ companies, postMessage, restores }) {
  const messages = companies.flatMap(({ bank }) => bank.archive);
  for (const { bank } of companies) bank.archive = undefined;
  for (const xml of messages) await postMessage(xml);
  restores.happened['bank messages posted by the operator'] += messages.length;
}

async function restoreAndResume(fleet, random) {
  const { world, gates } = fleet;
  const { happened, breaches } = fleet.restores;
  const unreached = random.pick(fleet.companies.filter(({ door }) => door.server));
  const backup = await dumpWithBacklog(fleet, random, unreached);
  const takenBefore = new Set(
    [...filesAtBanks(fleet)].filter(([, { timesTaken }]) => timesTaken > 0).map(([id]) => id),
  );
  await sendBacklog(fleet, unreached);
  const { stoppedAt, start } = await replaceInstallation(fleet, backup);

  const inDump = (await world.sql(UNSENT)).map(({ id }) => id);
  const forgotten = inDump.filter((id) => isTaken(fleet, id) && !takenBefore.has(messageIdOf(id)));
  if (forgotten.length === 0) throw new Error('The dump holds no file that a bank took later');
  happened['unsent or unconfirmed files in the dumps'] += inDump.length;
  happened['of those, taken by a bank after the dump'] += forgotten.length;
  const listed = await listHeldFiles(fleet);
  breaches['held files not listed'] += inDump.filter((id) => !listed.includes(id)).length;

  // The gateway drops a second copy, so only this count would show one there.
  const timesSeen = (id) => atBank(fleet, id)?.timesSeen ?? 0;
  const seenBefore = new Map(inDump.map((id) => [id, timesSeen(id)]));
  const stirringsBefore = await countStirrings(fleet);
  await start();
  await runOnHold(fleet, stoppedAt);
  // Two copies of one request must not fall on either side of the hold's end.
  await gates.clients.close();
  await postBankMessages(fleet);
  breaches['sign-ins or new files on hold'] += (await countStirrings(fleet)) - stirringsBefore;
  await command(fleet, 'resume', '--confirm');
  gates.paying.open();
  gates.clients.open();

  await sleep(TIME_TO_LEAVE_MS);
  const stillHeld = await listHeldFiles(fleet);
  const haveLeft = inDump.filter((id) => timesSeen(id) > seenBefore.get(id));
  breaches['held files that left by themselves'] += haveLeft.length;
  for (const id of stillHeld.filter((each) => !isTaken(fleet, each))) {
    await command(fleet, 'resume', '--send', id);
    happened['of those, sent by the operator'] += 1;
  }
}

/** Takes a dump, lets the banks take files that it holds as unsent, and then restores it as the operator would. */
export async function restoreFromDump(fleet, random) {
  try {
    await restoreAndResume(fleet, random);
  } finally {
    for (const gate of Object.values(fleet.gates)) gate.open();
    for (const { door } of fleet.companies) door.goOn();
  }
}
