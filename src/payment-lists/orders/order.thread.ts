import { asBuffer, threadTask } from '../../platform/threads/thread-task.js';
import type { Upload } from '../table/table.thread.js';
import { readOrder } from './read-order.js';

export default threadTask(({ bytes, options }: Upload) => readOrder(asBuffer(bytes), options));
