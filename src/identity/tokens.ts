import { hash, randomBytes } from 'node:crypto';

/** In hexadecimal, so that a double click selects all of it and no mail program cuts it short. */
export function newToken(): string {
  return randomBytes(32).toString('hex');
}

/** A token is 256 random bits, so a fast hash leaves nothing to guess. */
export function hashToken(token: string): string {
  return hash('sha256', token);
}
