import type { ErrorCode } from './error-codes.js';

export interface Fault {
  /** Where the fault is, such as `steps[1].amount`; empty for the body as a whole. */
  path: string;
  message: string;
}

export interface RefusalFields {
  errors?: Fault[];
  step?: number;
  planId?: string;
  executionId?: string;
  paymentId?: string;
  bookingId?: string;
  lineId?: string;
  beneficiaryId?: string;
  /** Where one code is a conflict on one route, and a fault of the plan on another. */
  status?: 409;
  duplicates?: { step: number; paymentId?: string; repeatsStep?: number }[];
  /** These three are in the way of closing a period. */
  openLines?: string[];
  statementGaps?: string | null;
  asOf?: string | null;
  /** These are what a refused simulation still tells. */
  warnings?: object[];
  steps?: object[];
  bankAccounts?: object[];
  shortfalls?: object[];
  version?: string;
}

/** A request that the service declines, for a cause that the caller can be told. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    detail: string,
    readonly fields: RefusalFields = {},
    cause?: unknown,
  ) {
    super(detail, { cause });
  }

  with(fields: RefusalFields): Refusal {
    return new Refusal(this.code, this.message, { ...this.fields, ...fields }, this.cause);
  }
}

export function resultOrRefusal<Result>(attempt: () => Result): Result | Refusal {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

export function notFound(what: string): Refusal {
  return new Refusal('not_found', `There is no such ${what}.`);
}

export function invalid(errors: Fault[]): Refusal {
  const [first = { path: '', message: 'is not valid' }] = errors;
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more in "errors")` : '';
  const detail = `${first.path || 'The body'} ${first.message}${more}.`;
  return new Refusal('validation_failed', detail, { errors });
}

export function invalidField(path: string, message: string): Refusal {
  return invalid([{ path, message }]);
}
