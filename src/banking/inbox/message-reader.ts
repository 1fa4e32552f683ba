import { ThreadPool } from '../../platform/threads/thread-pool.js';
import { asBuffer } from '../../platform/threads/thread-task.js';
import { type ReadMember, type ReadMessage, readMessage } from './read-delivery.js';
import type { ReadingTask } from './read-delivery.thread.js';

// Reading this much takes a few milliseconds, which is less than a thread takes to start.
const MAX_BYTES_READ_IN_PLACE = 32 * 1024;

export type Message = ReadMessage & { bytes: Buffer };
export type ArchiveMember = { name: string } & (Message | { error: string });

const threads = new ThreadPool<ReadingTask, ReadMessage | ReadMember[]>(
  new URL('./read-delivery.thread.js', import.meta.url),
  // The thread ends soon, so that its memory is free by the time a long statement is being stored.
  { heapMib: 512, youngHeapMib: 16, timeoutMs: 90_000, idleMs: 1000 },
);

/** Call it outside any transaction. It throws a Refusal that says why the bytes cannot be read. */
export async function parseMessage(tenantId: string, bytes: Buffer): Promise<Message> {
  if (bytes.length <= MAX_BYTES_READ_IN_PLACE) return { ...readMessage(bytes), bytes };
  return { ...((await threads.run(tenantId, { bytes, isArchive: false })) as ReadMessage), bytes };
}

export async function parseArchive(tenantId: string, bytes: Buffer): Promise<ArchiveMember[]> {
  const members = (await threads.run(tenantId, { bytes, isArchive: true })) as ReadMember[];
  return members.map((member) =>
    'error' in member ? member : { ...member, bytes: asBuffer(member.bytes) },
  );
}
