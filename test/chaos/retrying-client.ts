import { ServerError, client } from '../support/client.ts';
import { sleep } from '../support/wait.ts';
import { wasBypassed } from './answers.ts';

const ATTEMPT_TIMEOUT_MS = 3000;
const GIVE_UP_AFTER_MS = 120_000;

export const newTally = () => ({
  attempts: 0,
  hangUps: 0,
  twins: 0,
  replays: 0,
  lateRepeats: 0,
  plansShownAsNow: 0,
  alreadyExecuted: 0,
  /** Only those for which a broken key table is no excuse. */
  bypasses: 0,
  serverErrors: 0,
  differingAnswers: 0,
  firstDifference: undefined,
  longestMs: 0,
  longestHoldMs: 0,
  longestHold: undefined,
});

/**
 * Retries with the same key until it is answered. Now and then it hangs up, or sends a request twice
 * at once, and so it may return two answers.
 */
export function retryingClient(urls, apiKey, random, tally, spells) {
  let lastTrouble;

  async function attempt(url, path, body, options) {
    const sentAt = performance.now();
    const hangsUp = random.oneIn(30);
    tally.attempts += 1;
    tally.hangUps += Number(hangsUp);
    const signal = AbortSignal.timeout(hangsUp ? random.below(20) : ATTEMPT_TIMEOUT_MS);
    try {
      const answer = await client(url, apiKey)[options.method ?? 'post'](path, body, {
        ...options,
        signal,
      });
      tally.replays += Number(answer.replayed);
      if (wasBypassed(answer)) (spells.wasBrokenSince(sentAt) ? spells : tally).bypasses += 1;
      if (answer.headers['x-should-retry'] !== 'true') return answer;
      lastTrouble = answer.text;
    } catch (error) {
      tally.serverErrors += Number(error instanceof ServerError);
      lastTrouble = error.message;
    }
    return undefined;
  }

  // It stays with the instance that last answered, as a load balancer would leave a frozen one out.
  let turn = random.below(urls.length);

  return async function send(path, body, options) {
    const startedAt = performance.now();
    let attempts = 0;
    // Each retry goes to the other instance, so that a long wait is the service's and not bad luck.
    for (; performance.now() - startedAt < GIVE_UP_AFTER_MS; turn++) {
      const hasTwin = options.key !== undefined && random.oneIn(30);
      tally.twins += Number(hasTwin);
      attempts += 1 + Number(hasTwin);
      const sent = [
        attempt(urls[turn % urls.length], path, body, options),
        hasTwin && attempt(random.pick(urls), path, body, options),
      ];
      const answers = (await Promise.all(sent)).filter(Boolean);
      if (answers.length > 0) {
        tally.longestMs = Math.max(tally.longestMs, performance.now() - startedAt);
        // An attempt that hung up may have run at any time since the first.
        return { answers, attempts, metBrokenTable: spells.wasBrokenSince(startedAt) };
      }
      await sleep(20 + random.below(100));
    }
    throw new Error(`${path} got no answer for ${GIVE_UP_AFTER_MS} ms: ${lastTrouble}`);
  };
}
