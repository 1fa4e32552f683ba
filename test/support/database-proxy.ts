import { once } from 'node:events';
import net from 'node:net';
import { withParts } from './cluster.ts';
import { reservePort } from './ports.ts';

// The server's last word on a transaction.
const READY_AND_IDLE = 'Z\0\0\0\x05I';

/** A loopback proxy in front of PostgreSQL that can count round trips and misbehave. */
export async function startDatabaseProxy(databaseUrl) {
  const sockets = new Set();
  const proxy = {
    roundTrips: 0,
    /** Swallows all traffic, like a network that has failed without a word. */
    silent: false,
    /** The next write to send this text commits, but never hears so. It is then unset. */
    loseCommitAfter: undefined,
    /** A new session's greeting is kept back until the session ends, and travels with its last words. */
    holdsGreetings: false,
    dropConnections: () => sockets.forEach((socket) => socket.destroy()),
    close() {
      server.close();
      proxy.dropConnections();
    },
  };

  const server = net.createServer({ noDelay: true }, (service) => {
    const database = net.connect({
      port: new URL(databaseUrl).port,
      host: '127.0.0.1',
      noDelay: true,
    });
    let [isAnswered, isDoomed] = [true, false];
    const holdsGreeting = proxy.holdsGreetings;
    const held = [];
    database.on('end', () => held.length > 0 && service.write(Buffer.concat(held)));
    service.on('data', (bytes) => {
      if (proxy.silent) return;
      if (isAnswered) proxy.roundTrips += 1;
      isAnswered = false;
      if (proxy.loseCommitAfter !== undefined && bytes.includes(proxy.loseCommitAfter))
        isDoomed = true;
      database.write(bytes);
    });
    database.on('data', (bytes) => {
      isAnswered = true;
      const isCommit = bytes.includes('INSERT 0 ') && bytes.includes(READY_AND_IDLE);
      if (isDoomed && isCommit && proxy.loseCommitAfter !== undefined) {
        proxy.loseCommitAfter = undefined;
        service.destroy();
      } else if (holdsGreeting && (held.length > 0 || bytes.includes(READY_AND_IDLE))) {
        held.push(bytes);
      } else if (!proxy.silent) service.write(bytes);
    });
    for (const [socket, other] of [
      [service, database],
      [database, service],
    ]) {
      sockets.add(socket);
      socket
        .on('error', () => {})
        .on('close', () => {
          sockets.delete(socket);
          other.end();
        });
    }
  });
  const port = await reservePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return Object.assign(proxy, { url: withParts(databaseUrl, { port }) });
}
