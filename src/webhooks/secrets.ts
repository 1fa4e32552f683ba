import { randomBytes } from 'node:crypto';
import type { Webhook } from './webhook.entity.js';

const OVERLAP_MS = 24 * 3600 * 1000;
// Each adds a signature to a header, which receivers limit.
const MAX_OLD_SECRETS = 10;

export const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

export function stillSigning(
  { oldSecrets }: Pick<Webhook, 'oldSecrets'>,
  now: Date,
): Webhook['oldSecrets'] {
  return oldSecrets.filter(({ until }) => Date.parse(until) > now.getTime());
}

/** A second rotation, such as a retry with no key, does not end the secret that the receiver still has. */
export function rotated(webhook: Webhook, now: Date): Pick<Webhook, 'secret' | 'oldSecrets'> {
  const retired = {
    secret: webhook.secret,
    until: new Date(now.getTime() + OVERLAP_MS).toISOString(),
  };
  return {
    secret: newSecret(),
    oldSecrets: [retired, ...stillSigning(webhook, now)].slice(0, MAX_OLD_SECRETS),
  };
}
