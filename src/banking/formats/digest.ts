import { hash } from 'node:crypto';

/** 128 bits that stand for the values, written as PostgreSQL writes a uuid. */
export function digestOf(values: unknown[]): string {
  const hex = hash('sha256', JSON.stringify(values));
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20, 32)}`;
}
