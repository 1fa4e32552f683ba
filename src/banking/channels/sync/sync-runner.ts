import { setTimeout as sleep } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Inject, Injectable } from '@nestjs/common';
import { Settings } from '../../../platform/config/settings.js';
import { Database } from '../../../platform/database/database.js';
import { ClockWatch } from '../../../platform/jobs/clock-watch.js';
import { TaskRegistry } from '../../../platform/jobs/task-registry.js';
import { LOGGER, type Logger } from '../../../platform/observability/logger.js';
import { OverdueWatch } from '../../files/sending/overdue-watch.js';
import { type ConnectionKey, SYNC_TASK } from '../../files/sending/send-job.js';
import {
  endLease,
  type Lease,
  renewLease,
  shortenConnectionWaits,
  takeLease,
} from '../connections/connection-lease.js';
import { Pgp } from '../sftp/pgp.js';
import { signIn } from '../sftp/sign-in.js';
import { InboxPoller } from './inbox-poller.js';
import { OutboxSender } from './outbox-sender.js';
import { type Sync, describeFailure } from './sync.js';

const RENEWALS_A_LEASE = 4;
// So that new keys and settings take effect, however busy the connection is.
const LONGEST_SYNC_MS = 30_000;
// Files tend to come in bursts, which then share a sign-in.
const LINGER_MS = 1000;
const LOOK_INTERVAL_MS = 100;

/**
 * Signs in to a connection's server whenever it has a file or a poll due. A job only takes the lease.
 * The sync runs on after it, so that any number of banks can hang without holding a job's place.
 */
@Injectable()
export class SyncRunner implements BeforeApplicationShutdown {
  private readonly syncs = new Set<Promise<void>>();
  private isStopping = false;

  constructor(
    private readonly database: Database,
    private readonly sender: OutboxSender,
    private readonly poller: InboxPoller,
    private readonly overdue: OverdueWatch,
    private readonly settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
    tasks: TaskRegistry,
    clock: ClockWatch,
  ) {
    clock.checked.on((tx, wasSetBack) =>
      shortenConnectionWaits(tx, wasSetBack, settings.leaseMs / 1000),
    );
    tasks.register({
      name: SYNC_TASK,
      lane: 'main',
      run: (key: ConnectionKey) => this.start(key),
    });
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.isStopping = true;
    await Promise.all(this.syncs);
  }

  private async start(key: ConnectionKey): Promise<void> {
    const lease = await this.database
      .for(key.tenantId)
      .transaction((tx) => takeLease(tx, key, this.settings.leaseMs / 1000));
    if (!lease) return;
    if (this.isStopping) return this.end(lease);
    const sync = this.hold(lease)
      .catch((err: unknown) => this.logger.warn({ err }, 'A sync with a bank was not recorded'))
      .finally(() => this.syncs.delete(sync));
    this.syncs.add(sync);
  }

  private async hold(lease: Lease): Promise<void> {
    const database = this.database.for(lease.tenantId);
    const startedAt = performance.now();
    const renewalMs = this.settings.leaseMs / RENEWALS_A_LEASE;
    let isHeld = true;
    const renewal = setInterval(() => {
      renewLease(database, lease).then(
        (isRenewed) => (isHeld &&= isRenewed),
        () => (isHeld = false),
      );
    }, renewalMs);
    const isWanted = (): boolean =>
      isHeld && !this.isStopping && performance.now() - startedAt < LONGEST_SYNC_MS;

    const failure = await this.sync(lease, isWanted).then(
      () => undefined,
      (error: unknown) => describeFailure(error, this.logger),
    );
    clearInterval(renewal);
    await this.end(lease, failure);
    await this.overdue.flagUnconfirmed(AbortSignal.timeout(renewalMs), lease);
  }

  private async end(lease: Lease, failure?: string): Promise<void> {
    if (failure !== undefined) {
      this.logger.warn({ connection: lease.name, cause: failure }, 'A sync with a bank failed');
    }
    await this.database.for(lease.tenantId).transaction((tx) => endLease(tx, lease, failure));
  }

  private async sync(lease: Lease, isWanted: () => boolean): Promise<void> {
    const pgp = await Pgp.load(lease);
    const session = await signIn(lease, lease.leaseSeconds);
    try {
      await this.exchange({ lease, session, pgp, isOn: () => session.isOpen && isWanted() });
      await session.requireOpen();
    } finally {
      await session.close();
    }
  }

  /** Sends and polls side by side, so that a backlog of either delays none of the other. */
  private async exchange(sync: Sync): Promise<void> {
    const { secondsUntilPoll, pollSeconds } = sync.lease;
    let pollAt = performance.now() + secondsUntilPoll * 1000;
    let polling: Promise<void> | undefined;
    let lingerUntil = 0;
    try {
      while (sync.isOn()) {
        if (!polling && performance.now() >= pollAt) {
          polling = this.poller.poll(sync).finally(() => {
            pollAt = performance.now() + pollSeconds * 1000;
            polling = undefined;
          });
        }
        if (await this.sender.sendDue(sync)) lingerUntil = performance.now() + LINGER_MS;
        else if (polling || performance.now() < lingerUntil) await sleep(LOOK_INTERVAL_MS);
        else return;
      }
    } finally {
      await polling;
    }
  }
}
