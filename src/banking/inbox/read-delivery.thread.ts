import { asBuffer, threadTask } from '../../platform/threads/thread-task.js';
import { type ReadMember, type ReadMessage, readArchive, readMessage } from './read-delivery.js';

export interface ReadingTask {
  bytes: Uint8Array;
  isArchive: boolean;
}

export default threadTask<ReadingTask, ReadMessage | ReadMember[]>(
  ({ bytes, isArchive }: ReadingTask): ReadMessage | Promise<ReadMember[]> =>
    isArchive ? readArchive(asBuffer(bytes)) : readMessage(asBuffer(bytes)),
);
