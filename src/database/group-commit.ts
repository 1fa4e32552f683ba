import type { DataSource } from 'typeorm';
import { type BatchItem, type BatchOutcome, MAX_BATCH_LENGTH, lengthOf } from './batch.js';
import { isRejection } from './database-errors.js';
import { Session } from './session.js';
import { statement } from './statement.js';

// A member that is slow, or waits for a lock, breaks the group up rather than hold the others back.
const LIMIT_TIME: BatchItem = {
  ...statement("SELECT set_config('statement_timeout', '100ms', true)"),
  parameters: [],
  wantsRows: false,
};

interface Member {
  writes: BatchItem[];
  resolve(outcome: BatchOutcome | Promise<BatchOutcome>): void;
}

/**
 * Transactions that read nothing, and are ready in the same turn of the event loop, share one round
 * trip and one commit. Nobody waits for a group to fill. If the server refuses any of a group, none
 * of it has committed and each member is sent again alone, so each has the outcome it would have had.
 */
export class GroupCommit {
  private members: Member[] = [];
  private length = 0;

  constructor(private readonly dataSource: DataSource) {}

  run(writes: BatchItem[]): Promise<BatchOutcome> {
    const length = lengthOf(writes);
    if (this.length + length > MAX_BATCH_LENGTH) void this.dispatch();
    if (this.members.length === 0) setImmediate(() => void this.dispatch());
    this.length += length;
    return new Promise((resolve) => this.members.push({ writes, resolve }));
  }

  private async dispatch(): Promise<void> {
    const { members } = this;
    [this.members, this.length] = [[], 0];
    if (members.length > 1) {
      const { error } = await this.send([LIMIT_TIME, ...members.flatMap(({ writes }) => writes)]);
      // After any other failure the group may have committed, so nothing is sent again.
      if (!isRejection(error)) {
        for (const member of members) member.resolve({ results: [], error });
        return;
      }
    }
    for (const member of members) member.resolve(this.send(member.writes));
  }

  private async send(items: BatchItem[]): Promise<BatchOutcome> {
    const session = new Session(this.dataSource);
    const outcome = await session.run(items);
    await session.release();
    return outcome;
  }
}
