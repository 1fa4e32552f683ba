import { OperatorError } from '../../platform/config/operator-error.js';

/** A failure between us and a bank, in words that an operator may be shown. It holds no secret. */
export class TransportError extends OperatorError {}

/** One attempt to deliver a file. */
export interface Parcel {
  messageId: string;
  xml: string;
  /** A transport that does not stage must give up at this, before its lease on the file runs out. */
  deadline: AbortSignal;
  /** Which upload of the file this is, from 1. It stays the same once one is staged. */
  upload: number;
  /** Whether this upload is whole on the bank's server, and may already have been handed over. */
  isStaged: boolean;
  /**
   * Commits that this upload is the only one that will ever be handed over.
   * False means that it never will be: sending was stopped, or a later upload has replaced it.
   */
  stage(): Promise<boolean>;
}

export interface Receipt {
  /** Absent once the bank has confirmed that it has the file. */
  failure?: string;
  /** The staged upload is no longer there. Only the bank can say whether it arrived. */
  isGone?: boolean;
  /** What the bank answered, which may be a status report. */
  body?: Buffer;
}

/** Delivers a file's bytes, and knows nothing of payments. */
export interface Transport {
  /** Whether a new attempt may give the bank a second copy. If not, it stages its uploads. */
  readonly mayRepeat: boolean;
  /** Trouble with the bank is a receipt's failure. This rejects only for trouble of our own. */
  deliver(parcel: Parcel): Promise<Receipt>;
}
