import type { Delivery } from './delivery.entity.js';
import type { Attempt } from './post-event.js';

const HOUR_SECONDS = 3600;
export const RETRY_FOR_SECONDS = 72 * HOUR_SECONDS;
const FIRST_RETRY_SECONDS = 2;
export const LONGEST_RETRY_SECONDS = 6 * HOUR_SECONDS;
const GONE = 410;

/** What one attempt means for its delivery and for its webhook. */
export interface Outcome extends Pick<Attempt, 'statusCode' | 'error'> {
  id: string;
  status: Delivery['status'];
  attempts: number;
  queuedAt: Date;
  attemptedAt: Date;
  retrySeconds: number;
  /** How long the receiver has asked to be sent nothing at all. */
  restSeconds: number;
  isGone: boolean;
}

export function outcomeOf(
  delivery: { id: string; attempts: number; queuedAt: Date; isResent?: boolean },
  { statusCode, error, retryAfter }: Attempt,
  now: Date,
): Outcome {
  const isGone = statusCode === GONE;
  const ageSeconds = (now.getTime() - delivery.queuedAt.getTime()) / 1000;
  const ifRefused = isGone || ageSeconds > RETRY_FOR_SECONDS ? 'failed' : 'pending';
  // After a resend the intervals start again, though the attempts go on counting.
  const backOffSeconds = delivery.isResent
    ? Math.max(FIRST_RETRY_SECONDS, 2 * ageSeconds)
    : FIRST_RETRY_SECONDS * Math.exp(delivery.attempts);
  return {
    id: delivery.id,
    status: error === null ? 'delivered' : ifRefused,
    statusCode,
    error,
    attempts: delivery.attempts + 1,
    queuedAt: delivery.queuedAt,
    attemptedAt: now,
    retrySeconds: Math.min(backOffSeconds, LONGEST_RETRY_SECONDS),
    restSeconds: error === null ? 0 : secondsAsked(retryAfter, now),
    isGone,
  };
}

/** Retry-After is a number of seconds or a date. One that is neither asks for nothing. */
function secondsAsked(retryAfter: string = '', now: Date): number {
  const seconds = /^\d+(\.\d+)?$/.test(retryAfter)
    ? Number(retryAfter)
    : (Date.parse(retryAfter) - now.getTime()) / 1000;
  return seconds > 0 ? Math.min(seconds, RETRY_FOR_SECONDS) : 0;
}
