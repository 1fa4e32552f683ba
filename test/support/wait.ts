import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

/** Polls until the probe gives something truthy, and returns that. */
export async function until(what, probe, seconds = 60) {
  const deadline = Date.now() + seconds * 1000;
  let lastError;
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      lastError = error;
    }
    await sleep(40);
  }
  throw new Error(`Not within ${seconds} s: ${what}`, { cause: lastError });
}

export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));
