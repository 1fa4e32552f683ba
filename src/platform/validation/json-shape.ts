import { invalidField } from '../errors/refusal.js';

const MAX_DEPTH = 32;
// More than any valid request has. Building several times as many would hold up other requests.
const MAX_VALUES = 60_000;
const MAX_NAME_BYTES = 100;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,[]{}');

/** Refuses JSON that is too deep or has too many values, before anything is built from it. */
export function requireModestShape(json: Buffer): void {
  let [depth, values, nameStart, nameEnd] = [0, 0, 0, 0];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      const start = at + 1;
      for (at = start; at < json.length && json[at] !== QUOTE; at++) {
        if (json[at] === BACKSLASH) at++;
      }
      if (depth === 1) [nameStart, nameEnd] = [start, Math.min(at, start + MAX_NAME_BYTES)];
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      depth--;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (++depth > MAX_DEPTH)
        throw invalidField('', `is nested more than ${MAX_DEPTH} levels deep`);
      values++;
    } else if (byte === COMMA && ++values > MAX_VALUES) {
      const field = depth > 1 ? json.toString('utf8', nameStart, nameEnd) : '';
      throw invalidField(field, `is too long; a body may hold ${MAX_VALUES} values at most`);
    }
  }
}
