import { api, bodyOf } from '../api/client';
import { type OpenKey, closeKey } from '../api/open-keys';
import type { Schemas } from '../api/types';
import { retireDraft } from './drafts';

export interface Outcome {
  /** The service's record of the write, if it went through. */
  record?: Schemas['IdempotencyRecord'];
  /** It was sent so long ago that a record of it may have expired. */
  isTooOld: boolean;
}

export async function outcomeOf({ key, sentAt }: OpenKey): Promise<Outcome> {
  const { data, lifetimeSeconds } = await bodyOf(
    api.GET('/api/idempotency-keys/{key}', { params: { path: { key } } }),
  );
  return { record: data[0], isTooOld: Date.now() - Date.parse(sentAt) >= lifetimeSeconds * 1000 };
}

/** The key goes only together with the values that it sent, which could otherwise be sent as new. */
export function showResult(open: OpenKey, record: Schemas['IdempotencyRecord'] | undefined): void {
  closeKey(open);
  retireDraft(open.formId);
  const made = record?.location?.match(/^\/api(\/(plans|proposals|beneficiaries)\/.+)/)?.[1];
  location.assign(made ?? open.page.replace(/\?.*/, ''));
}
