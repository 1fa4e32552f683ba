import {
  accepted,
  agree,
  isAlreadyExecuted,
  isOnHold,
  lacksApproval,
  wasRecorded,
} from './answers.ts';

// A create and an execute.
const REQUESTS_REMEMBERED = 2;

/** Compares all the answers to one key. `send` is a retrying client. */
export function checkingClient(send, fleet, tally) {
  const { gates } = fleet;
  const remembered = [];
  let repeatsDone = 0;

  function compare(first, others, mayLackRecord) {
    for (const other of others) {
      if (!agree(first, other, mayLackRecord)) {
        tally.differingAnswers += 1;
        tally.firstDifference ??= JSON.stringify(
          [first, other].map(({ status, headers, text }) => ({ status, headers, text })),
        );
      } else if (other.text !== first.text)
        tally[first.status === 201 ? 'plansShownAsNow' : 'alreadyExecuted'] += 1;
    }
  }

  /** As a client that has lost its answers would, so that a key is used on both sides of a change. */
  async function repeatIfAsked() {
    if (repeatsDone === fleet.repeatsAsked) return;
    repeatsDone = fleet.repeatsAsked;
    for (const { request, answer, mayBeUnrecorded } of remembered) {
      const { answers, metBrokenTable } = await gates.clients.pass(() => send(...request));
      tally.lateRepeats += 1;
      compare(answer, answers, mayBeUnrecorded || metBrokenTable);
    }
  }

  async function sendUntilNotOnHold(request) {
    for (;;) {
      const sent = await gates.clients.pass(() => send(...request));
      if (gates.paying.isOpen || !sent.answers.every(isOnHold)) return sent;
      fleet.refusedOnHold += 1;
      await gates.paying.pass();
    }
  }

  /** A refusal leaves the key free, and an attempt that hung up may yet succeed after it. */
  async function sendUntilApproved(request, approve) {
    const sent = await sendUntilNotOnHold(request);
    const answers = sent.answers.filter((answer) => !lacksApproval(answer));
    if (answers.length > 0) return { ...sent, answers };
    await approve();
    const later = await sendUntilApproved(request, approve);
    return {
      ...later,
      attempts: sent.attempts + later.attempts,
      metBrokenTable: sent.metBrokenTable || later.metBrokenTable,
    };
  }

  async function post(request, approve?) {
    await repeatIfAsked();
    const { answers, metBrokenTable, attempts } = await sendUntilApproved(request, approve);
    // Later replays must equal the recorded answer, whichever twin got it.
    const answer = answers.find(wasRecorded) ?? answers[0];
    compare(answer, answers, metBrokenTable);
    const mayBeUnrecorded = metBrokenTable && !wasRecorded(answer);
    remembered.push({ request, answer, mayBeUnrecorded });
    if (remembered.length > REQUESTS_REMEMBERED) remembered.shift();
    const mayFindItDone = metBrokenTable && attempts > 1;
    return mayFindItDone && isAlreadyExecuted(answer) ? answer.json : accepted(request[0], answer);
  }

  return { post, repeatIfAsked, send: (...request) => gates.clients.pass(() => send(...request)) };
}
