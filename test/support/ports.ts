import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

// Below the range from which Linux and macOS give ports to `listen(0)` and to outgoing connections.
const [FIRST_PORT, END_PORT] = [20_000, 27_000];
const randomPorts = () => Array.from({ length: 100 }, () => randomInt(FIRST_PORT, END_PORT));

/**
 * A loopback port that no other test gets while this process lives, even when nothing listens on it.
 * So a killed server can come back on its port, and until then its clients reach nobody else.
 */
export async function reservePort(candidates = randomPorts()) {
  for (const port of candidates) {
    // The UDP port of the same number is the claim: all processes see it, and it ends with this one.
    const claim = createSocket('udp4').unref();
    try {
      await once(claim.bind(port, '127.0.0.1'), 'listening');
      const trial = createServer().listen(port, '127.0.0.1');
      await once(trial, 'listening');
      await once(trial.close(), 'close');
      return port;
    } catch (error) {
      claim.close();
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
  throw new Error(`All ${candidates.length} ports that were tried are taken`);
}
