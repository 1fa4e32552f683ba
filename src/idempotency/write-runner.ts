import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { isLockTimeout, isOutage } from '../platform/database/database-errors.js';
import { Database } from '../platform/database/database.js';
import type { Pace } from '../platform/database/pool/pool-shares.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { BatchLane } from '../platform/writes/batch-lane.js';
import { type BatchContext, BlockedBy, RUN_ALONE } from '../platform/writes/batch-work.js';
import { KeyStore, KeyTaken, type NewRecord, StoreFailure } from './key-store.js';
import type { Write } from './write.js';

// Long enough that a row which stays locked delays few batches.
const SKIP_LOCKED_FOR_MS = 1000;
// After that a member waits alone, for all its rows in order, so that none is passed around for ever.
const MAX_TIMES_BLOCKED = 2;
const MAX_LANES_PER_WORK = 1000;

interface Member {
  write: Write;
  bytes: number;
  timesBlocked: number;
  resolve: (outcome: unknown) => void;
  reject: (error: unknown) => void;
}

interface LaneState {
  skipsLockedUntil: number;
  /** Set in a lane whose members were all blocked by this row. */
  waitsFor: string | undefined;
}

/**
 * Commits writes with their keys' records. Each resolves after its commit: to its `Answer` if it is
 * keyed, and otherwise to its result.
 */
@Injectable()
export class WriteRunner {
  private readonly lanes = new Map<Write['work'], LRUCache<string, BatchLane<Member>>>();

  constructor(
    private readonly database: Database,
    private readonly store: KeyStore,
  ) {}

  /** In a transaction of its own. A refusal rolls back with its claim, so only a 2xx is recorded. */
  alone(write: Write, pace?: Pace): Promise<unknown> {
    const { tenantId } = write;
    return this.database.for(tenantId, pace).transaction(async (tx) => {
      const [outcome] = await this.perform(tx, write.work, [write], {
        tenantId,
        skipsLocked: false,
      });
      if (outcome instanceof Refusal) throw outcome;
      if (!isResult(outcome)) throw new Error('A lone write was not done');
      return outcome;
    });
  }

  /** With the tenant's other writes of the same kind that are waiting. */
  inBatch(write: Write): Promise<unknown> {
    return new Promise((resolve, reject) =>
      this.laneOf(write).add({ write, bytes: write.bytes, timesBlocked: 0, resolve, reject }),
    );
  }

  /** Writes with no key have lanes of their own, so that a broken key table is nothing to them. */
  private laneOf({ work, tenantId, keyed }: Write, waitsFor?: string): BatchLane<Member> {
    const lanes = this.lanes.get(work) ?? new LRUCache({ max: MAX_LANES_PER_WORK });
    this.lanes.set(work, lanes);
    const name = `${tenantId} ${keyed ? 'keyed' : 'plain'} ${waitsFor ?? ''}`;
    let lane = lanes.get(name);
    if (!lane) {
      const state = { skipsLockedUntil: 0, waitsFor };
      lanes.set(name, (lane = new BatchLane((members) => this.together(members, state))));
    }
    return lane;
  }

  private async together(members: Member[], lane: LaneState): Promise<void> {
    const [first] = members;
    if (!first) return;
    const { work, tenantId } = first.write;
    const { waitsFor } = lane;
    if (members.length === 1) {
      return this.alone(first.write, waitsFor ? 'slow' : 'usual').then(first.resolve, first.reject);
    }

    const writes = members.map(({ write }) => write);
    const skipsLocked = waitsFor !== undefined || performance.now() < lane.skipsLockedUntil;
    try {
      const outcomes = await this.database
        .for(tenantId, waitsFor ? 'slow' : 'brief')
        .transaction((tx) => this.perform(tx, work, writes, { tenantId, skipsLocked, waitsFor }));
      members.forEach((member, index) => this.settle(member, outcomes[index]));
    } catch (error) {
      const isLockWait = isLockTimeout((error as Error).cause) && !(error instanceof StoreFailure);
      // After an outage the batch may have committed. In a blocked lane, each has had its full wait.
      if (isOutage(error) || (isLockWait && waitsFor)) {
        for (const member of members) member.reject(error);
      } else if (error instanceof KeyTaken && error.requests.length > 0) {
        const isTaken = ({ write }: Member): boolean =>
          error.requests.some((request) => request === write.keyed?.request);
        for (const member of members.filter(isTaken)) member.reject(error);
        await this.together(
          members.filter((member) => !isTaken(member)),
          lane,
        );
      } else if (isLockWait && !skipsLocked) {
        lane.skipsLockedUntil = performance.now() + SKIP_LOCKED_FOR_MS;
        await this.together(members, lane);
      } else {
        for (const member of members) this.settle(member, RUN_ALONE);
      }
    }
  }

  private settle(member: Member, outcome: unknown): void {
    if (outcome instanceof Refusal) return member.reject(outcome);
    if (outcome === RUN_ALONE) return member.resolve(this.alone(member.write));
    if (!(outcome instanceof BlockedBy)) return member.resolve(outcome);
    member.timesBlocked += 1;
    if (member.timesBlocked > MAX_TIMES_BLOCKED) member.resolve(this.alone(member.write, 'slow'));
    else this.laneOf(member.write, outcome.row).add(member);
  }

  /** One statement claims the keys and one records the answers, however many there are. */
  private async perform(
    tx: Transaction,
    work: Write['work'],
    writes: Write[],
    context: BatchContext,
  ): Promise<unknown[]> {
    this.store.claim(
      tx,
      writes.flatMap(({ keyed }) => keyed?.request ?? []),
    );
    const outcomes = await work.run(
      tx,
      writes.map(({ input }) => input),
      context,
    );
    const records: NewRecord[] = [];
    const answered = writes.map(({ keyed }, index) => {
      const outcome = outcomes[index];
      if (!keyed || !isResult(outcome)) return outcome;
      const answer = keyed.toAnswer(outcome);
      records.push({ request: keyed.request, answer });
      return answer;
    });
    this.store.record(tx, records);
    return answered;
  }
}

function isResult(outcome: unknown): boolean {
  return !(outcome instanceof Refusal || outcome instanceof BlockedBy || outcome === RUN_ALONE);
}
