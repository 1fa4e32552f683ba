// Longer than a job may take, and shorter than the 30 s that supervisors commonly allow.
const STOP_DEADLINE_MS = 28_000;
// Under `npm start`, one Ctrl-C arrives twice: from the terminal and from npm.
const ECHO_WINDOW_MS = 1000;

/**
 * Resolves when the process is asked to stop. If stopping then takes too long, or it is asked again,
 * the process exits at once, which is as safe as any other crash.
 */
export function stopSignal(): Promise<void> {
  let askedAt: number | undefined;
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
      process.on(signal, () => {
        askedAt ??= performance.now();
        if (performance.now() - askedAt > ECHO_WINDOW_MS) exitNow();
        setTimeout(exitNow, STOP_DEADLINE_MS).unref();
        resolve();
      });
    }
  });
}

function exitNow(): never {
  console.error('error: Stopped before all requests and jobs had finished.');
  process.exit(1);
}
