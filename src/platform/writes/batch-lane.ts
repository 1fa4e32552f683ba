// While one batch holds its locks, the next can get ready.
const BATCHES_AT_ONCE = 2;
const MAX_MEMBERS = 32;
const MAX_BYTES = 256 * 1024;
// A batch that takes longer, such as a lone request that waits for a lock, stops counting.
const PATIENCE_MS = 100;

/** Nobody waits for a batch to fill: one is made of whoever arrived while the others ran. */
export class BatchLane<Member extends { bytes: number }> {
  private readonly waiting: Member[] = [];
  private runningBatches = 0;
  private runningMembers = 0;
  private isScheduled = false;

  constructor(
    /** Settles each member, and never rejects. */
    private readonly run: (members: Member[]) => Promise<void>,
  ) {}

  add(member: Member): void {
    this.waiting.push(member);
    this.schedule();
  }

  /** At the end of this turn of the event loop, when all that arrived together has been read. */
  private schedule(): void {
    if (this.isScheduled || !this.hasRoom()) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      this.start(this.nextBatch());
      this.schedule();
    });
  }

  /** A smaller batch does not start beside a larger one, or busy clients would split into many small ones. */
  private hasRoom(): boolean {
    const needed = Math.max(this.runningMembers, 1);
    return this.runningBatches < BATCHES_AT_ONCE && this.waiting.length >= needed;
  }

  private nextBatch(): Member[] {
    let [count, bytes] = [0, 0];
    for (const member of this.waiting) {
      bytes += member.bytes;
      if (count === MAX_MEMBERS || (count > 0 && bytes > MAX_BYTES)) break;
      count += 1;
    }
    return this.waiting.splice(0, count);
  }

  private start(members: Member[]): void {
    let counts = true;
    const stopCounting = (): void => {
      if (!counts) return;
      counts = false;
      clearTimeout(patience);
      this.runningBatches -= 1;
      this.runningMembers -= members.length;
      this.schedule();
    };
    const patience = setTimeout(stopCounting, PATIENCE_MS);
    this.runningBatches += 1;
    this.runningMembers += members.length;
    void this.run(members).then(stopCounting);
  }
}
