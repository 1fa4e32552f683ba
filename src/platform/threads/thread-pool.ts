import { Piscina } from 'piscina';
import { Refusal } from '../errors/refusal.js';
import type { TaskOutcome } from './thread-task.js';

// With one task a tenant at a time, the second thread is there for everyone else.
const THREADS = 2;
const IDLE_MS = 60_000;

export interface ThreadLimits {
  heapMib: number;
  /** For short-lived objects. Less than V8 would take saves memory, and costs a little time. */
  youngHeapMib?: number;
  timeoutMs: number;
  /** A thread keeps the memory of its largest task until it has been idle this long. */
  idleMs?: number;
}

/** Reads large input off the thread that answers requests. It starts nothing until it is used. */
export class ThreadPool<Input, Output> {
  private threads?: Promise<Piscina<Input, TaskOutcome<Output>>>;
  private readonly lastTasks = new Map<string, Promise<unknown>>();

  /** The default export of `file` is a `threadTask`. */
  constructor(
    private readonly file: URL,
    private readonly limits: ThreadLimits,
  ) {}

  /** A tenant's tasks run in turn. One that outgrows a limit ends its thread, and is refused. */
  async run(tenantId: string, input: Input): Promise<Output> {
    const start = (): Promise<Output> => this.runNow(input);
    const task = this.lastTasks.get(tenantId)?.then(start, start) ?? start();
    this.lastTasks.set(tenantId, task);
    try {
      return await task;
    } finally {
      if (this.lastTasks.get(tenantId) === task) this.lastTasks.delete(tenantId);
    }
  }

  private async runNow(input: Input): Promise<Output> {
    const threads = await (this.threads ??= this.start());
    const signal = AbortSignal.timeout(this.limits.timeoutMs);
    const outcome = await threads.run(input, { signal }).catch((error: NodeJS.ErrnoException) => {
      if (!signal.aborted && error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      const resource = signal.aborted ? 'time' : 'memory';
      const detail = `Reading the file takes more ${resource} than is allowed. Send a smaller one.`;
      throw new Refusal('payload_too_large', detail);
    });
    if ('output' in outcome) return outcome.output;
    const { code, detail, fields } = outcome.refusal;
    throw new Refusal(code, detail, fields);
  }

  // Idle threads end by themselves, and do not keep the process alive until then.
  private async start(): Promise<Piscina<Input, TaskOutcome<Output>>> {
    const { Piscina } = await import('piscina');
    return new Piscina({
      filename: this.file.href,
      minThreads: 0,
      maxThreads: THREADS,
      idleTimeout: this.limits.idleMs ?? IDLE_MS,
      resourceLimits: {
        maxOldGenerationSizeMb: this.limits.heapMib,
        maxYoungGenerationSizeMb: this.limits.youngHeapMib,
      },
    });
  }
}
