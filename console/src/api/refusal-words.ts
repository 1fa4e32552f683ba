import { formatDay } from '../format/dates';
import { capitalised } from '../format/text';
import { Refused } from './errors';
import type { Problem } from './types';

/** The API's detail for the code holds no id, route or field name, and says more than a fixed sentence could. */
const AS_GIVEN = null;
const OUR_FAULT =
  'The console sent something that the service does not take. Reload the page, and try again.';
const BUSY = 'The service is busy or cannot reach its database. Try again shortly.';

// Every code is here, so that a new one cannot reach a person in words that are meant for programmers.
const SENTENCES: Record<Problem['error'], string | typeof AS_GIVEN> = {
  account_already_banked:
    'One of the ticked accounts keeps this currency at another bank account. Untick it there first.',
  account_exists: AS_GIVEN,
  already_matched: 'This report has been applied to a payment already.',
  amount_too_large: 'The amount is more than can be booked or paid.',
  amount_too_small: 'The amount is too small to buy anything.',
  approval_required: AS_GIVEN,
  bank_account_exists: 'A bank account with this number and currency exists already.',
  bank_account_missing:
    'No bank account pays this currency for this account. An admin can add one under Bank accounts.',
  bank_accounts_changed: AS_GIVEN,
  bank_message_invalid: AS_GIVEN,
  beneficiary_blocked: AS_GIVEN,
  beneficiary_exists: AS_GIVEN,
  beneficiary_unverified: AS_GIVEN,
  changed_meanwhile: 'It has changed since you opened it, so nothing was done.',
  duplicate_payment: 'The plan was not executed, since it may pay an invoice again.',
  duplicate_reference: AS_GIVEN,
  expected_received: AS_GIVEN,
  file_not_queued:
    'The file has been sent, released or cancelled meanwhile, so it was not released.',
  file_not_submitted: 'The file has not been sent or released, so there is no copy to download.',
  forbidden: AS_GIVEN,
  four_eyes_required: 'You made this, so someone else must do that.',
  headers_too_large: 'The address of this page is too long. Clear its filters.',
  idempotency_key_in_use: 'Your earlier attempt is still under way. Try again shortly.',
  idempotency_key_invalid: OUR_FAULT,
  idempotency_key_reused: OUR_FAULT,
  idempotency_store_unavailable: BUSY,
  insufficient_funds: AS_GIVEN,
  internal_error: 'The service failed unexpectedly. If it does so again, tell whoever runs it.',
  item_dismissed: 'This report has been put aside. Bring it back first.',
  item_mismatch: AS_GIVEN,
  last_of_role: AS_GIVEN,
  line_not_open: AS_GIVEN,
  ltv_exceeded: AS_GIVEN,
  no_statement: AS_GIVEN,
  not_found: AS_GIVEN,
  on_hold: AS_GIVEN,
  overdraft_not_allowed:
    'An overdraft needs a bank account that pays for exactly one account, and is no default.',
  payload_too_large: AS_GIVEN,
  payment_not_submitted: AS_GIVEN,
  payment_returned: AS_GIVEN,
  period_closed: AS_GIVEN,
  period_not_reconciled: AS_GIVEN,
  person_exists: AS_GIVEN,
  plan_aborted:
    'The plan has been aborted, or replaced with an edited one, so this changed nothing.',
  plan_already_executed: 'The plan had already been executed, so this changed nothing.',
  plan_hash_mismatch: OUR_FAULT,
  policy_unsatisfiable: AS_GIVEN,
  proposal_decided: AS_GIVEN,
  rate_limited: BUSY,
  rate_stale: 'The rates are too old to use. An admin can load new ones under Rates.',
  rate_unavailable: 'No rate is loaded for this currency. An admin can add one under Rates.',
  repay_exceeds_debt: AS_GIVEN,
  request_timeout: 'The connection is too slow to send this. Try again.',
  same_account: AS_GIVEN,
  scheme_unavailable: AS_GIVEN,
  send_in_progress: 'The file is being sent to the bank, or may yet be. Look again shortly.',
  slippage_exceeded: AS_GIVEN,
  statement_in_use: AS_GIVEN,
  too_late_to_abort:
    'The plan was not aborted, since the bank may have its payments. Any that is still queued can be cancelled.',
  too_late_to_cancel:
    'The payment was not cancelled. Its file has gone to the bank, so only the bank can stop it.',
  too_many_webhooks: AS_GIVEN,
  unauthorized: 'Your session has ended. Sign in again.',
  unavailable: BUSY,
  unknown_account: AS_GIVEN,
  unsupported_media_type: OUR_FAULT,
  validation_failed: AS_GIVEN,
  webhook_disabled: AS_GIVEN,
};

/** As the forms label them. */
const FIELD_NAMES: Record<string, string> = {
  asset: 'currency',
  buyAmount: 'amount',
  chargeBearer: 'charges',
  counterparty: 'party',
  executionDate: 'day to pay on',
  fromAsset: 'currency to convert from',
  initiatorId: 'customer id',
  limits: 'limit',
  maxAmount: 'upper limit',
  maxSpend: 'most to spend',
  minRecv: 'least to buy',
  remittance: 'message',
  spreadBps: 'spread',
  through: 'last closed day',
};

export function fieldInWords(name: string): string {
  return (
    FIELD_NAMES[name] ?? name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  );
}

/** A fault's message, in which the API names other fields as a program would. */
export function faultInWords(message: string): string {
  if (message.includes('/api/assets')) return 'must be a known currency, such as EUR';
  return message.replace(/"[^"]*"|\b(?:[a-z]+[A-Z][a-z]\w*|remittance)\b/g, (word) =>
    word.startsWith('"') ? word : fieldInWords(word),
  );
}

/** Where a fault is. People count steps and rules from 1. */
export function placeInWords(path: string): string {
  const [, list, place, rest = ''] =
    /^(?:(step|rule|part|item)s[[.](\d+)\]?\.?)?(.*)/.exec(path) ?? [];
  const field = rest
    .split('.')
    .filter((part) => !/^\d+$/.test(part))
    .map(fieldInWords)
    .join(' ');
  return capitalised(
    list ? `${list} ${Number(place) + 1}${field && `: ${field}`}` : field || 'the form',
  );
}

export function refusalInWords({ error, detail, step, errors: [fault] = [] }: Problem): string {
  if (fault) return `${placeInWords(fault.path)} ${faultInWords(fault.message)}.`;
  const given = detail
    .replace(/^Step \d+ \(\w+\): /, '')
    .replace(/^The body/, 'The file')
    .replace(/(?<=through |balance of )\d{4}-\d\d-\d\d/g, formatDay)
    .replace(
      /and (maxSpend|minRecv) is/,
      (_all, field: string) => `and the ${fieldInWords(field)} is`,
    )
    .replace(/ Post [^.]*\/api\/[^.]*\.$/, '');
  return `${step === undefined ? '' : `Step ${step + 1}: `}${SENTENCES[error] ?? given}`;
}

export function causeOf(error: Error): string {
  if (error instanceof Refused) return refusalInWords(error.problem);
  // This is how fetch reports a network that is down.
  return error instanceof TypeError ? 'The service could not be reached.' : error.message;
}
