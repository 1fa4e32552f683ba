interface ErrorKind {
  status: number;
  title: string;
  /** Whether the same request may succeed if it is sent again shortly. */
  retryable?: true;
}

const CODES = {
  validation_failed: { status: 400, title: 'The request is not valid' },
  idempotency_key_invalid: { status: 400, title: 'The Idempotency-Key is malformed' },
  bank_message_invalid: { status: 400, title: 'The bank message cannot be read' },
  unauthorized: { status: 401, title: 'A valid API key or session is required' },
  forbidden: { status: 403, title: 'The caller may not do this' },
  four_eyes_required: { status: 403, title: 'The plan needs somebody other than its maker' },
  not_found: { status: 404, title: 'Not found' },
  request_timeout: { status: 408, title: 'The request did not arrive in time' },
  idempotency_key_in_use: { status: 409, title: 'The key is in use', retryable: true },
  account_exists: { status: 409, title: 'The account already exists' },
  duplicate_reference: { status: 409, title: 'The reference is already used' },
  plan_already_executed: { status: 409, title: 'The plan has already been executed' },
  duplicate_payment: { status: 409, title: 'The plan repeats a payment' },
  on_hold: { status: 409, title: 'Payments are on hold' },
  plan_aborted: { status: 409, title: 'The plan was aborted' },
  too_late_to_abort: { status: 409, title: 'It is too late to abort the plan' },
  file_not_queued: { status: 409, title: 'The bank file is no longer queued' },
  file_not_submitted: { status: 409, title: 'The bank file has not been submitted' },
  payment_not_submitted: { status: 409, title: 'The payment has not been submitted' },
  payment_returned: { status: 409, title: 'The payment has been returned' },
  send_in_progress: { status: 409, title: 'The bank file is being sent', retryable: true },
  already_matched: { status: 409, title: 'The item has already been matched' },
  item_dismissed: { status: 409, title: 'The item has been put aside' },
  bank_account_exists: { status: 409, title: 'The bank account already exists' },
  account_already_banked: { status: 409, title: 'The account is kept at another bank account' },
  too_late_to_cancel: { status: 409, title: 'It is too late to cancel the payment' },
  line_not_open: { status: 409, title: 'Nothing of the line is open' },
  statement_in_use: { status: 409, title: 'Lines of the statement are explained' },
  no_statement: { status: 409, title: 'There is no statement yet' },
  payload_too_large: { status: 413, title: 'The body is too large' },
  unsupported_media_type: { status: 415, title: 'The Content-Type is not supported' },
  idempotency_key_reused: { status: 422, title: 'The key was used with another body' },
  plan_hash_mismatch: { status: 422, title: 'The plan has another hash' },
  insufficient_funds: { status: 422, title: 'Insufficient funds' },
  unknown_account: { status: 422, title: 'Unknown account' },
  rate_unavailable: { status: 422, title: 'No rate is loaded for the asset' },
  rate_stale: { status: 422, title: 'The rates are too old' },
  slippage_exceeded: { status: 422, title: 'The swap is outside its limit' },
  amount_too_small: { status: 422, title: 'The amount is too small' },
  amount_too_large: { status: 422, title: 'The amount is too large' },
  ltv_exceeded: { status: 422, title: 'The loan-to-value limit would be exceeded' },
  repay_exceeds_debt: { status: 422, title: 'The repayment is more than the debt' },
  bank_account_missing: { status: 422, title: 'No bank account is set for the currency' },
  item_mismatch: { status: 422, title: 'The item does not fit the payment' },
  too_many_webhooks: { status: 422, title: 'The tenant has too many webhooks' },
  scheme_unavailable: { status: 422, title: 'No payment scheme fits' },
  bank_accounts_changed: { status: 422, title: 'Other bank accounts would pay the plan' },
  approval_required: { status: 422, title: 'The plan needs more approvals' },
  rate_limited: { status: 429, title: 'Too many requests', retryable: true },
  headers_too_large: { status: 431, title: 'The headers are too large' },
  internal_error: { status: 500, title: 'Internal error' },
  unavailable: { status: 503, title: 'The service is unavailable', retryable: true },
  idempotency_store_unavailable: {
    status: 503,
    title: 'Idempotency keys cannot be recorded',
    retryable: true,
  },
} satisfies Record<string, ErrorKind>;

export type ErrorCode = keyof typeof CODES;
export const ERROR_CODES: Record<ErrorCode, ErrorKind> = CODES;
