import type { INestApplicationContext } from '@nestjs/common';
import { BankInbox } from '../banking/inbox/bank-inbox.js';
import { parseMessage } from '../banking/inbox/message-reader.js';
import { SYSTEM_ACTOR } from '../history/actor.js';
import { Database } from '../platform/database/database.js';
import { enqueue } from '../platform/jobs/enqueue.js';
import { TaskRegistry } from '../platform/jobs/task-registry.js';
import type { SimulatedBank } from './simulated-bank.js';

const TASK = 'simulated_bank_return';
const RETURN_DELAY_SECONDS = 5;

/** Carries the simulated bank's later messages to the inbox, as jobs, so that they survive a restart. */
export function deliverLateReturns(
  app: INestApplicationContext,
  bank: SimulatedBank,
  tenantId: string,
): void {
  const database = app.get(Database);
  bank.onReturn = (xml) =>
    database.transaction((tx) =>
      enqueue(tx, TASK, { xml }, { delaySeconds: RETURN_DELAY_SECONDS }),
    );
  app.get(TaskRegistry).register({
    name: TASK,
    lane: 'main',
    async run({ xml }: { xml: string }) {
      const message = await parseMessage(tenantId, Buffer.from(xml));
      await database.transaction((tx) =>
        app.get(BankInbox).receive(tx, { tenantId, actor: SYSTEM_ACTOR }, message),
      );
    },
  });
}
