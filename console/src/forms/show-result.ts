import { api, bodyOf } from '../api/client';
import { type OpenKey, closeKey } from '../api/open-keys';
import type { Schemas } from '../api/types';
import { retireDraft } from './drafts';

/** The service's record of a key, if its write went through. */
export async function recordOf({
  key,
}: OpenKey): Promise<Schemas['IdempotencyRecord'] | undefined> {
  return (await bodyOf(api.GET('/api/idempotency-keys/{key}', { params: { path: { key } } })))
    .data[0];
}

/** The key goes only together with the values that it sent, which could otherwise be sent as new. */
export function showResult(open: OpenKey, record: Schemas['IdempotencyRecord'] | undefined): void {
  closeKey(open);
  retireDraft(open.formId);
  const made = record?.location?.match(/^\/api(\/(plans|proposals|beneficiaries)\/.+)/)?.[1];
  location.assign(made ?? open.page.replace(/\?.*/, ''));
}
