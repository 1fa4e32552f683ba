import { expect, test } from 'vitest';
import { outcomeOf } from './retry-policy.js';

const NOW = new Date('2026-03-31T12:00:00Z');
const fresh = { id: 'event', attempts: 0, queuedAt: NOW };
const refusal = { statusCode: 503, error: 'HTTP 503' };

test.each([
  ['120', 120],
  ['Tue, 31 Mar 2026 12:10:00 GMT', 600],
  ['Tue, 31 Mar 2026 11:00:00 GMT', 0],
  ['9'.repeat(400), 3 * 86_400],
  ['-5', 0],
  ['soon', 0],
  [undefined, 0],
])('Retry-After %#: a rest of the seconds asked for, up to three days', (retryAfter, seconds) => {
  expect(outcomeOf(fresh, { ...refusal, retryAfter }, NOW).restSeconds).toBe(seconds);
});

test('retries start at two seconds and grow to six hours', () => {
  const waits = [0, 1, 9, 10, 1000].map((attempts) =>
    Math.round(outcomeOf({ ...fresh, attempts }, refusal, NOW).retrySeconds),
  );
  expect(waits).toEqual([2, 5, 16_206, 21_600, 21_600]);
});

test('a success asks for no rest', () => {
  const success = { statusCode: 200, error: null, retryAfter: '60' };
  expect(outcomeOf(fresh, success, NOW)).toMatchObject({ status: 'delivered', restSeconds: 0 });
});

test('after a resend, the first retry comes soon again', () => {
  const [now, refused] = [new Date(), { statusCode: 500, error: 'HTTP 500' }];
  expect(
    outcomeOf({ id: '', attempts: 20, queuedAt: now, isResent: true }, refused, now),
  ).toMatchObject({ status: 'pending', attempts: 21, retrySeconds: 2 });
});
