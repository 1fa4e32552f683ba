import type { Problem } from './types';

/** The API said no, and why. */
export class Refused extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

/** A write that may or may not have been made. Its key is kept, so it can be sent again. */
export class NoAnswer extends Error {
  constructor() {
    super(
      'No answer came, so this may or may not have gone through. Send it again: it cannot happen twice.',
    );
  }
}

/** A write that was held back, since it would have been made in another person's name. */
export class OtherPerson extends Error {
  constructor() {
    super('Someone else has signed in to this browser, so this was not sent.');
  }
}

/** Something typed that cannot be sent as it is. */
export class FieldFault extends Error {
  constructor(
    readonly path: string,
    message: string,
  ) {
    super(message);
  }
}

export function problemIn(error: unknown): Problem | undefined {
  return error instanceof Refused ? error.problem : undefined;
}

/** Undefined for an answer that is not the API's own, such as a proxy's error page. */
export async function readProblem(response: Response): Promise<Problem | undefined> {
  const isProblem = response.headers.get('content-type')?.startsWith('application/problem+json');
  return isProblem ? ((await response.clone().json()) as Problem) : undefined;
}

// The API's own words for these are meant for programmers.
const PLAIN_CAUSES: Partial<Record<Problem['error'], string>> = {
  idempotency_key_reused:
    'Your earlier attempt, with other values, did go through, so this one was not made. Check the result before you send this as a new one.',
  duplicate_payment: 'The plan was not executed, since it may pay an invoice again.',
  plan_already_executed: 'The plan had already been executed, so this changed nothing.',
};

export function causeOf(error: Error): string {
  if (error instanceof Refused) return PLAIN_CAUSES[error.problem.error] ?? error.message;
  // This is how fetch reports a network that is down.
  return error instanceof TypeError ? 'The service could not be reached.' : error.message;
}
