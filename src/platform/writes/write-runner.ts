import { LRUCache } from 'lru-cache';
import { isOutage } from '../database/database-errors.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { Refusal } from '../errors/refusal.js';
import { bodyOf } from '../http/body/request-body.js';
import { BatchLane } from './batch-lane.js';
import { type BatchedWrite, isBatched } from './batch-work.js';
import { Write } from './write.js';

const MAX_LANES_PER_WORK = 1000;

/**
 * Statements that commit or roll back with a write: some before its own, and some after. Each write
 * brings an `Input`, and those of a batch are passed together.
 */
export interface WriteWrapper<Input, Output> {
  /** If a statement that it sends fails, the server runs none of the write's. */
  before(tx: Transaction, inputs: Input[]): void;
  /** For the writes that succeeded. Gives an output for each, in order. */
  after(tx: Transaction, done: [input: Input, result: object][]): Output[];
}

export const UNWRAPPED: WriteWrapper<void, object> = {
  before: () => undefined,
  after: (_tx, done) => done.map(([, result]) => result),
};

interface Member<Input, Output> {
  batched: BatchedWrite;
  tenantId: string;
  input: Input;
  bytes: number;
  resolve: (output: Output) => void;
  reject: (error: unknown) => void;
}

/** Gives each write a transaction, its own or a batch's, and resolves once that has committed. */
export class WriteRunner<Input, Output> {
  private readonly lanes = new Map<
    BatchedWrite['work'],
    LRUCache<string, BatchLane<Member<Input, Output>>>
  >();

  constructor(
    private readonly database: Database,
    private readonly wrapper: WriteWrapper<Input, Output>,
  ) {}

  /** A refusal rolls the write back, and the wrapper's statements with it. */
  async run(write: Write, input: Input, { alone = false } = {}): Promise<Output> {
    const { tenantId } = write;
    if (!isBatched(write.handler) || tenantId === undefined)
      return this.runHandler(write, input, (tx) => write.handle(tx));

    let batched: BatchedWrite;
    try {
      batched = (await write.handle()) as BatchedWrite;
    } catch (error) {
      // The wrapper still goes first, since it may have an answer from a day when this was not refused.
      return this.runHandler(write, input, () => Promise.reject(error as Error));
    }
    const bytes = bodyOf(write.reply.request).bytes.length;
    return new Promise((resolve, reject) => {
      const member = { batched, tenantId, input, bytes, resolve, reject };
      if (alone) void this.runBatch([member]);
      else this.laneOf(member).add(member);
    });
  }

  /** The handler starts only once the wrapper's first statements have succeeded. */
  private runHandler(
    { tenantId }: Write,
    input: Input,
    handle: (tx: Transaction) => Promise<object>,
  ): Promise<Output> {
    const database = tenantId === undefined ? this.database : this.database.for(tenantId);
    return database.transaction(async (tx) => {
      this.wrapper.before(tx, [input]);
      await tx.catchUp();
      return this.wrapper.after(tx, [[input, await handle(tx)]])[0] as Output;
    });
  }

  private laneOf({ batched, tenantId }: Member<Input, Output>): BatchLane<Member<Input, Output>> {
    const lanes = this.lanes.get(batched.work) ?? new LRUCache({ max: MAX_LANES_PER_WORK });
    this.lanes.set(batched.work, lanes);
    let lane = lanes.get(tenantId);
    if (!lane) lanes.set(tenantId, (lane = new BatchLane((members) => this.runBatch(members))));
    return lane;
  }

  /** A batch gives up at the first trouble, and then each member runs alone. So none suffers for another. */
  private async runBatch(members: Member<Input, Output>[]): Promise<void> {
    const [first] = members;
    if (!first) return;
    const [database, isAlone] = [this.database.for(first.tenantId), members.length === 1];
    try {
      const outcomes = await (isAlone ? database : database.briefly()).transaction((tx) =>
        this.perform(tx, first, members),
      );
      members.forEach(({ resolve, reject }, index) => {
        const outcome = outcomes[index] as Output | Refusal;
        if (outcome instanceof Refusal) reject(outcome);
        else resolve(outcome);
      });
    } catch (error) {
      // After an outage the batch may have committed, so it is never run again.
      if (isAlone || isOutage(error)) for (const { reject } of members) reject(error);
      else await Promise.all(members.map((member) => this.runBatch([member])));
    }
  }

  private async perform(
    tx: Transaction,
    { batched: { work }, tenantId }: Member<Input, Output>,
    members: Member<Input, Output>[],
  ): Promise<(Output | Refusal)[]> {
    this.wrapper.before(
      tx,
      members.map(({ input }) => input),
    );
    const results = await work.run(
      tx,
      members.map(({ batched }) => batched.input),
      tenantId,
    );
    if (members.length === 1 && results[0] instanceof Refusal) throw results[0];
    const done = members.flatMap(({ input }, index): [Input, object][] => {
      const result = results[index] as object;
      return result instanceof Refusal ? [] : [[input, result]];
    });
    const outputs = this.wrapper.after(tx, done);
    return results.map((result) =>
      result instanceof Refusal ? result : (outputs.shift() as Output),
    );
  }
}
