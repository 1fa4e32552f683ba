import { once } from 'node:events';
import net from 'node:net';
import { withParts } from './cluster.ts';

/** A loopback proxy in front of PostgreSQL that can count round trips and misbehave. */
export async function startDatabaseProxy(databaseUrl) {
  const sockets = new Set();
  const proxy = {
    roundTrips: 0,
    /** Swallows all traffic, like a network that has failed without a word. */
    silent: false,
    /** The next COMMIT sent along with this text is delivered, but its answer never is. */
    loseCommitAfter: undefined,
    lostCommits: 0,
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
    service.on('data', (bytes) => {
      if (proxy.silent) return;
      if (isAnswered) proxy.roundTrips += 1;
      isAnswered = false;
      const marker = proxy.loseCommitAfter;
      if (marker !== undefined && bytes.includes('COMMIT\0') && bytes.includes(marker)) {
        [isDoomed, proxy.loseCommitAfter] = [true, undefined];
      }
      database.write(bytes);
    });
    database.on('data', (bytes) => {
      isAnswered = true;
      if (isDoomed && bytes.includes('COMMIT\0')) {
        proxy.lostCommits += 1;
        service.destroy();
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
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(proxy, { url: withParts(databaseUrl, { port: server.address().port }) });
}
