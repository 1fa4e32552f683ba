// A longer queue could not drain within the time limit, so joining it only adds load.
const MAX_WAITING_PER_TENANT = 2000;

/** What a transaction asks of the pool. */
export interface Demand {
  /** Absent for the service's own work, which has no limit but the pool. */
  tenantId?: string;
  /** False once the work has proved too slow for a borrowed connection. */
  mayBorrow: boolean;
}

/** The right to one connection. */
export interface Slot {
  /** Beyond the tenant's share, so it must be given back in a moment. */
  isLoan: boolean;
  release(): void;
}

interface Waiter extends Demand {
  grant(slot: Slot): void;
}

/**
 * Decides who gets a connection next. A tenant keeps at most half of the pool for as long as it
 * likes. It may borrow idle connections beyond that, for work that gives up as soon as it is slow.
 */
export class PoolShares {
  private readonly share: number;
  private readonly lendUpTo: number;
  private readonly held = new Map<string | undefined, number>();
  private readonly queues = new Map<string | undefined, Waiter[]>();
  private inUse = 0;

  constructor(private readonly size: number) {
    this.share = Math.floor(size / 2);
    // The last connection is never lent, unless it is the only one that could be.
    this.lendUpTo = Math.max(size - 1, 2);
  }

  get waitingCount(): number {
    return [...this.queues.values()].reduce((count, queue) => count + queue.length, 0);
  }

  /** Returns a function that gives up waiting. */
  request(demand: Demand, grant: (slot: Slot) => void): () => void {
    const queue = this.queues.get(demand.tenantId) ?? [];
    if (queue.length >= MAX_WAITING_PER_TENANT) throw new Error('Too many wait for a connection');
    const waiter = { ...demand, grant };
    queue.push(waiter);
    this.queues.set(demand.tenantId, queue);
    this.serve();
    return () => this.remove(waiter);
  }

  private serve(): void {
    while (this.inUse < this.size) {
      const entitled = this.nextEntitled();
      const waiter = entitled ?? this.nextBorrower();
      if (!waiter) return;
      this.remove(waiter);
      waiter.grant(this.take(waiter.tenantId, !entitled));
    }
  }

  /** Of the tenant that holds the fewest. */
  private nextEntitled(): Waiter | undefined {
    let next: Waiter | undefined;
    let fewest = Infinity;
    for (const [tenantId, [first]] of this.queues) {
      const held = this.held.get(tenantId) ?? 0;
      const hasRoom = tenantId === undefined || held < this.share;
      if (hasRoom && held < fewest) [next, fewest] = [first, held];
    }
    return next;
  }

  /** The newest first, so that it need not wait for a backlog of blocked work to try its luck. */
  private nextBorrower(): Waiter | undefined {
    if (this.inUse >= this.lendUpTo) return undefined;
    for (const queue of this.queues.values()) {
      const borrower = queue.findLast(({ mayBorrow }) => mayBorrow);
      if (borrower) return borrower;
    }
    return undefined;
  }

  private take(tenantId: string | undefined, isLoan: boolean): Slot {
    const count = (change: number): void => {
      this.inUse += change;
      if (isLoan) return;
      const held = (this.held.get(tenantId) ?? 0) + change;
      if (held > 0) this.held.set(tenantId, held);
      else this.held.delete(tenantId);
    };
    count(1);
    return {
      isLoan,
      release: () => {
        count(-1);
        this.serve();
      },
    };
  }

  /** The tenant goes to the back, so that those who hold equally many take turns. */
  private remove(waiter: Waiter): void {
    const queue = this.queues.get(waiter.tenantId) ?? [];
    const index = queue.indexOf(waiter);
    if (index < 0) return;
    queue.splice(index, 1);
    this.queues.delete(waiter.tenantId);
    if (queue.length > 0) this.queues.set(waiter.tenantId, queue);
  }
}
