import { asBuffer, threadTask } from '../../platform/threads/thread-task.js';
import type { ImportOptions } from '../import-options.js';
import { readTable } from './read-table.js';

export interface Upload {
  bytes: Uint8Array;
  options: ImportOptions;
}

export default threadTask(({ bytes, options }: Upload) => readTable(asBuffer(bytes), options));
