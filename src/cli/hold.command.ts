import { Command } from 'commander';
import { keepFilesHeld, letFileGo, listHeldFiles } from '../banking/files/held-files.js';
import { commandLineActor } from '../history/actor.js';
import { recordHistory } from '../history/history-log.js';
import { Tenant } from '../identity/tenant.entity.js';
import { describeMoney } from '../money/amounts.js';
import { fromBankId, toBankId } from '../payments/bank-ids.js';
import { payingDrafts } from '../plans/paying-drafts.js';
import { OperatorError } from '../platform/config/operator-error.js';
import { Database } from '../platform/database/database.js';
import type { Transaction } from '../platform/database/transaction.js';
import { beginHold, endHold, isOnHold, lockHold } from '../platform/hold/hold.js';
import { wakeWebhooks } from '../webhooks/delivery-queue.js';
import { idShownBy } from './arguments.js';
import { withDatabase } from './installation.js';

const UNKNOWN = `After a restore, later plans, cancellations and revocations are unknown.
The bank may have had any file or draft above since the backup, so post its statements and reports first.
Remove again any API key or person that was removed since.`;

export function holdCommand(): Command {
  return new Command('hold')
    .description('stop all paying and sending, for every tenant, until "resume --confirm"')
    .action(() => withDatabase(hold));
}

export function resumeCommand(): Command {
  return new Command('resume')
    .description('list what the bank may have had since the backup, and end a hold')
    .option('--confirm', 'end the hold; its files stay held')
    .option('--send <file-id>', 'let a held file leave; give it again for another', addFileId, [])
    .action(({ confirm, send }: { confirm?: true; send: string[] }) =>
      withDatabase(async (database) => {
        const onHold = (confirm || send.length === 0) && (await list(database));
        // One transaction, so that a wrong id changes nothing.
        const news = await database.transaction(async (tx) => [
          ...(confirm ? await resume(tx) : []),
          ...(await sendFiles(tx, send)),
        ]);
        if (onHold && !confirm) news.push('"currencicombo resume --confirm" ends the hold.');
        for (const line of news) console.log(line);
      }),
    );
}

/** The bank knows a file by its MsgId, so that will do too. */
function addFileId(text: string, earlier: string[]): string[] {
  return [...new Set([...earlier, idShownBy('resume')(fromBankId(text.trim()) ?? text)])];
}

async function hold(database: Database): Promise<void> {
  await database.transaction(async (tx) => {
    if (await lockHold(tx)) return;
    beginHold(tx);
    await recordForAll(tx, 'hold.started');
  });
  console.log('The database is on hold. A send that is under way may still finish.');
}

/** True if the database is on hold. */
async function list(database: Database): Promise<boolean> {
  const [onHold, files, drafts] = await database.snapshot((tx) =>
    Promise.all([isOnHold(tx), listHeldFiles(tx), payingDrafts(tx)]),
  );
  console.log(onHold ? 'The database is on hold.' : 'The database is not on hold.');
  console.log(`\nHeld files: ${files.length}`);
  if (files.length > 0) console.log('FILE\tMSGID\tTENANT\tSTATE\tDATE\tTOTAL\tCONNECTION');
  for (const { id, tenant, status, executionDate, totals, connection } of files) {
    const sums = Object.entries(totals).map(([asset, units]) =>
      describeMoney({ asset, units: BigInt(units) }),
    );
    const state = status === 'queued' ? 'unsent' : 'unconfirmed';
    console.log(
      [id, toBankId(id), tenant, state, executionDate, sums.join(', '), connection ?? '-'].join(
        '\t',
      ),
    );
  }
  if (!onHold) return false;
  console.log(`\nDrafts that pay: ${drafts.length}`);
  if (drafts.length > 0) console.log('PLAN\tTENANT\tCREATED\tPAYMENTS\tREFERENCE');
  for (const { id, tenant, createdAt, payments, reference } of drafts)
    console.log([id, tenant, createdAt.toISOString(), payments, reference ?? '-'].join('\t'));
  console.log(`\n${UNKNOWN}\n`);
  return true;
}

async function resume(tx: Transaction): Promise<string[]> {
  if (!(await lockHold(tx))) return [];
  keepFilesHeld(tx);
  endHold(tx);
  wakeWebhooks(tx);
  await recordForAll(tx, 'hold.ended');
  return [
    'The hold has ended. Each held file waits to be released, cancelled or resolved, or for "resume --send FILE_ID".',
  ];
}

async function sendFiles(tx: Transaction, fileIds: string[]): Promise<string[]> {
  if (fileIds.length > 0 && (await lockHold(tx)))
    throw new OperatorError(
      'Nothing is sent on hold. End it first: currencicombo resume --confirm',
    );
  const news: string[] = [];
  for (const fileId of fileIds.toSorted()) {
    const { connection } = await letFileGo(tx, commandLineActor(), fileId);
    const way = connection ?? "the tenant's gateway or, with none, waits to be released";
    news.push(`${fileId} is no longer held. It leaves by ${way}.`);
  }
  return news;
}

async function recordForAll(tx: Transaction, action: `hold.${string}`): Promise<void> {
  const actor = commandLineActor();
  for (const { id, name } of await tx.find(Tenant, {}))
    recordHistory(tx, { tenantId: id, actor }, { action, subject: name });
}
