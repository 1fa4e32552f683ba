import { Inject, Injectable } from '@nestjs/common';
import { defer, firstValueFrom, retry } from 'rxjs';
import { SYSTEM_ACTOR } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { toBankId } from '../../payments/bank-ids.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { ClockWatch } from '../../platform/jobs/clock-watch.js';
import { LOGGER, type Logger } from '../../platform/observability/logger.js';
import type { BankFile } from '../files/bank-file.entity.js';
import { FileWriter } from '../files/file-writer.js';
import { readFileXml } from '../files/file-xml.js';
import { lockFile } from '../files/lock-files.js';
import { shortenFileWaits } from '../files/sending/outgoing-files.js';
import type { SendJob } from '../files/sending/send-job.js';
import type { WorkingFile } from '../files/working-file.js';
import { BankInbox } from '../inbox/bank-inbox.js';
import { type Message, parseMessage } from '../inbox/message-reader.js';
import { type Receipt, type Transport, TransportError } from './transport.js';

// Inside the job's time limit, with room to record the outcome.
const SEND_TIMEOUT_LEASES = 1.5;
// Outlasts the send, and ends before a dead worker's job is taken over.
const SEND_LEASES = 2;
const SAVE_RETRIES = { count: 10, delay: 1000 };

export interface Dispatch extends SendJob {
  transport: Transport;
  /** Arranges the next attempt, when this one has failed or found another under way. */
  retryLater(tx: Transaction, working: WorkingFile): void;
}

/** Sends a file by any transport: take its lease, commit, call the bank, commit. No failure ever refunds. */
@Injectable()
export class Dispatcher {
  private readonly timeoutMs: number;
  private readonly leaseMs: number;

  constructor(
    private readonly database: Database,
    private readonly writer: FileWriter,
    private readonly inbox: BankInbox,
    @Inject(LOGGER) private readonly logger: Logger,
    settings: Settings,
    clock: ClockWatch,
  ) {
    this.timeoutMs = SEND_TIMEOUT_LEASES * settings.leaseMs;
    this.leaseMs = SEND_LEASES * settings.leaseMs;
    clock.checked.on((tx, wasSetBack) => shortenFileWaits(tx, wasSetBack, this.leaseMs / 1000));
  }

  /** One attempt. True if the bank confirmed it. */
  async send(dispatch: Dispatch): Promise<boolean> {
    const { tenantId, fileId, transport } = dispatch;
    // Started before the lease, so that a worker which freezes cannot send after its lease ends.
    const deadline = AbortSignal.timeout(this.timeoutMs);
    const begun = await this.database.for(tenantId).transaction((tx) => this.begin(tx, dispatch));
    if (!begun) return false;

    let held = begun.file;
    const receipt = await transport.deliver({
      messageId: toBankId(fileId),
      xml: begun.xml,
      deadline,
      upload: held.uploads,
      isStaged: held.uploadState === 'staged',
      stage: async () => {
        const staged = await this.stage(held);
        held = staged ?? held;
        return staged !== undefined;
      },
    });
    if (receipt.failure) {
      this.logger.warn({ fileId, cause: receipt.failure }, 'The bank did not confirm a file');
    }
    const report = await reportIn(receipt, tenantId);
    const save = (): Promise<void> =>
      this.database.for(tenantId).transaction(async (tx) => {
        if (report) await this.inbox.receive(tx, { tenantId, actor: SYSTEM_ACTOR }, report);
        await this.record(tx, dispatch, held, receipt);
      });
    // No later attempt could get this confirmation again, so it is worth waiting out a short outage.
    const isOnlyProof = !receipt.failure && !transport.mayRepeat;
    await (isOnlyProof ? firstValueFrom(defer(save).pipe(retry(SAVE_RETRIES))) : save());
    return !receipt.failure;
  }

  /** From this commit on the bank may have the file, so it can no longer be aborted. */
  private async begin(
    tx: Transaction,
    dispatch: Dispatch,
  ): Promise<{ file: BankFile; xml: string } | undefined> {
    const { tenantId, fileId, transport } = dispatch;
    const working = await lockFile(tx, tenantId, fileId);
    if (!working.mayStillBeSent || working.isHeld) return undefined;
    if (working.isBeingSent) {
      dispatch.retryLater(tx, working);
      return undefined;
    }
    // Only a second copy makes a vague rejection doubtful, so other retries are not counted.
    if (transport.mayRepeat || working.file.status === 'queued') working.submit();
    if (!transport.mayRepeat && working.file.uploadState !== 'staged') {
      working.update({ uploads: working.file.uploads + 1, uploadState: 'open' });
    }
    working.lease(this.leaseMs);
    await this.writer.save(tx, tenantId, [working]);
    return { file: working.file, xml: await readFileXml(tx, tenantId, fileId) };
  }

  /** The file with its upload staged and its lease renewed, unless that upload is called off. */
  private async stage({ tenantId, id, uploads }: BankFile): Promise<BankFile | undefined> {
    const startedAt = performance.now();
    const staged = await this.database.for(tenantId).transaction(async (tx) => {
      const working = await lockFile(tx, tenantId, id);
      if (!working.mayStillBeSent || working.isHeld || working.file.uploads !== uploads)
        return undefined;
      working.update({ uploadState: 'staged' });
      working.lease(this.leaseMs);
      await this.writer.save(tx, tenantId, [working]);
      return working.file;
    });
    // Read from the clock, as after a freeze this may run before any timer does.
    if (performance.now() - startedAt < this.timeoutMs) return staged;
    throw new TransportError('The worker was held up, and left the file to a later attempt.');
  }

  private async record(
    tx: Transaction,
    dispatch: Dispatch,
    held: BankFile,
    { failure, isGone }: Receipt,
  ): Promise<void> {
    const { tenantId, fileId } = dispatch;
    const working = await lockFile(tx, tenantId, fileId);
    // Another worker may have taken the file over, and then the lease and the retry are its own.
    const isLatest = working.file.sendingUntil?.getTime() === held.sendingUntil?.getTime();
    if (isLatest) working.update({ sendingUntil: null });
    if (!failure) {
      if (working.file.uploadState !== null) recordSent(tx, held);
      working.update({ lastError: null, uploadState: null });
      if (working.file.stoppedBy === 'resolve') flagRefunds(working);
      working.stopSending('delivery');
    } else if (isLatest) {
      working.update({ lastError: failure });
      if (isGone && working.mayStillBeSent) working.update({ uploadState: 'gone' });
      if (working.mayStillBeSent) dispatch.retryLater(tx, working);
    }
    await this.writer.save(tx, tenantId, [working]);
  }
}

/** A gateway may answer with anything, such as "OK". Only a bank message says something. */
async function reportIn({ body }: Receipt, tenantId: string): Promise<Message | undefined> {
  try {
    return body && (await parseMessage(tenantId, body));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The file reached the bank after all, so a payment that an operator refunded may yet be paid. */
function flagRefunds(working: WorkingFile): void {
  for (const { id, status } of working.payments) {
    if (status === 'rejected') working.apply(id, 'settle');
  }
}

function recordSent(tx: Transaction, { tenantId, id, connection }: BankFile): void {
  const change = { action: 'file.sent', subject: id, detail: { connection } } as const;
  recordHistory(tx, { tenantId, actor: SYSTEM_ACTOR }, change);
}
