import { hash } from 'node:crypto';
import { Refusal } from '../errors/refusal.js';
import { Field } from '../validation/field.js';
import { text } from '../validation/rules.js';
import { canonicalJson } from './canonical-json.js';

/** An opaque string that is the same only for the same values. */
export function versionOf(covered: unknown[]): string {
  return hash('sha256', canonicalJson(covered), 'base64url').slice(0, 22);
}

/** The body's `version`, for an action that is meant only for what the caller has seen. */
export function VersionField(of: string): PropertyDecorator {
  return Field(text(255), {
    optional: true,
    description: `The \`version\` of ${of}, as it was seen. The action is refused if it has changed since.`,
  });
}

export function isStale(seen: string | undefined, current: string): boolean {
  return seen !== undefined && seen !== current;
}

export function changedMeanwhile(what: string): Refusal {
  return new Refusal(
    'changed_meanwhile',
    `${what} has changed since it was read, so nothing was done. Read it again, and decide again.`,
  );
}
