import type { OpenKey } from './open-keys';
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

/** The form's key was used by an earlier press, with other values. It stays open until that result has been seen. */
export class MadeBefore extends Error {
  constructor(readonly open: OpenKey) {
    super(
      'Your earlier attempt, with other values, did go through, so this one was not made. Look at its result first. What you have typed since is kept.',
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
