import type { BatchedWrite } from '../platform/writes/batch-work.js';
import type { Answer } from './answer.js';
import type { Fingerprint } from './fingerprint.js';

/** A request's key, and how its result becomes the answer that is recorded under it. */
export interface Keyed {
  request: Fingerprint;
  toAnswer: (result: unknown) => Answer;
}

export interface Write extends BatchedWrite<unknown, unknown> {
  tenantId: string;
  /** The size of the request's body. */
  bytes: number;
  keyed?: Keyed;
}
