import { parse } from 'lossless-json';
import { Refusal, invalidField } from '../errors/refusal.js';
import { requireModestShape } from './json-shape.js';

// Every decimal of this many digits survives a trip through a double.
export const MAX_NUMBER_DIGITS = 15;
// Below this a double keeps fewer digits.
const SMALLEST_NORMAL_DOUBLE = 2 ** -1022;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** A JSON number that a double might round. No field accepts one, so none is rounded unseen. */
export class InexactNumber {
  constructor(readonly literal: string) {}
}

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  return !Array.isArray(value) && !(value instanceof InexactNumber);
}

/** Unlike JSON.parse, this refuses a member given twice with different values. */
export function parseJson(bytes: Buffer): unknown {
  requireModestShape(bytes);
  try {
    return parse(utf8.decode(bytes).trim() || '{}', undefined, readNumber);
  } catch (error) {
    throw explain(error as Error);
  }
}

function readNumber(literal: string): number | InexactNumber {
  const digits = literal.replace(/e.*|\D/gi, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end -= 1;
  const significant = end - Math.max(digits.search(/[1-9]/), 0);
  const value = Number(literal);
  const isInRange = Number.isFinite(value) && Math.abs(value) >= SMALLEST_NORMAL_DOUBLE;
  const isExact = significant === 0 || (significant <= MAX_NUMBER_DIGITS && isInRange);
  return isExact ? value : new InexactNumber(literal);
}

function explain(error: Error): Refusal {
  if (error instanceof SyntaxError) {
    return invalidField('', `is not valid JSON: ${error.message.slice(0, 200)}`);
  }
  return invalidField('', 'is not UTF-8 text; save or send it as UTF-8');
}
