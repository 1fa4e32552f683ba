import { isDeepStrictEqual } from 'node:util';

export const wasBypassed = ({ headers }) => 'idempotency-bypassed' in headers;
export const wasRecorded = (answer) =>
  answer.status < 300 && !answer.replayed && !wasBypassed(answer);

const isRefusal = (error) => (answer) => answer.json?.error === error;
export const isOnHold = isRefusal('on_hold');
export const lacksApproval = isRefusal('approval_required');
export const isAlreadyExecuted = isRefusal('plan_already_executed');

export function accepted(path, { status, text, json }) {
  if (status >= 300) throw new Error(`${path} was refused: ${text}`);
  return json;
}

/** A replay shows the plan as it is now, and only its status changes. */
function isSamePlan(answers) {
  const [one, other] = answers.map(({ json }) => ({ ...json, status: undefined }));
  return (
    answers.every(({ status }) => status === 201) &&
    answers.some(({ replayed }) => replayed) &&
    isDeepStrictEqual(one, other)
  );
}

function isSameExecution(answers) {
  const [one, other] = answers.map(({ json }) => json?.executionId);
  return (
    answers.every((answer) => answer.status === 200 || isAlreadyExecuted(answer)) &&
    answers.some(isAlreadyExecuted) &&
    one !== undefined &&
    one === other
  );
}

/** Two answers to one key are the same bytes, unless its record was never written or could not be read. */
export function agree(one, other, mayLackRecord) {
  if (one.text === other.text) return true;
  return mayLackRecord && (isSamePlan([one, other]) || isSameExecution([one, other]));
}
