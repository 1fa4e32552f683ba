import { normalised } from '../../platform/validation/normalised.js';

// A batch of thousands has as many texts. The message itself is kept whole.
const MAX_TEXT_LENGTH = 2000;
const MAX_NAME_LENGTH = 255;
const MAX_QUOTED_LENGTH = 40;

/** A name or an id. Banks pad and wrap text, and not the same way in each message. */
export function tidy(
  text: string | undefined,
  maxLength: number = MAX_NAME_LENGTH,
): string | undefined {
  return (text && shortened(normalised(text.replace(/\s+/g, ' ').trim()), maxLength)) || undefined;
}

/** Several texts as one, each once. */
export function joined(parts: (string | undefined)[]): string | undefined {
  return tidy([...new Set(parts)].filter(Boolean).join(' '), MAX_TEXT_LENGTH);
}

/** Never ends in half a character, which could not be stored. */
export function shortened(text: string, maxLength: number): string {
  return text.length > maxLength ? text.slice(0, maxLength).replace(/\p{Surrogate}$/u, '') : text;
}

/** For a refusal that repeats what it could not read. */
export function quoted(text: string): string {
  return `"${shortened(text, MAX_QUOTED_LENGTH)}"`;
}

/** NOTPROVIDED is ISO's word for an id that is missing, and NONREF is SWIFT's. Other banks fill the field with zeros. */
export function idOf(text: string | undefined): string | undefined {
  return text && /^(NOT ?PROVIDED|NONREF|0+)$/i.test(text) ? undefined : text;
}
