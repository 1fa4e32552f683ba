import { randomBytes } from 'node:crypto';
import { cpus, totalmem } from 'node:os';
import { client } from '../test/support/client.ts';
import { scratchFolder, startCluster, withParts } from '../test/support/cluster.ts';
import { reservePort } from '../test/support/ports.ts';
import { ROOT, launch } from '../test/support/processes.ts';
import { until } from '../test/support/wait.ts';
import { World } from '../test/support/world.ts';
import { median, timeMs } from './figures.ts';

/** How to start one of the programs in peers/. */
export const peerProgram = (name) => ({
  command: [process.execPath, `${ROOT}bench/dist/${name}.js`],
});

// Request logs are written as usual, but are not kept.
const DISCARD_LOG = { stdio: ['ignore', 'ignore', 'pipe'] };

const via = (distance, { databaseUrl }) =>
  distance ? { DATABASE_URL: withParts(databaseUrl, { port: distance.port }) } : {};

/** Gives the work a new PostgreSQL with default settings, and stops all that it starts. */
export async function withRig(work) {
  const cluster = await startCluster();
  const admin = new World(cluster.url);

  async function newDatabase() {
    const name = `bench_${randomBytes(4).toString('hex')}`;
    await admin.sql(`CREATE DATABASE ${name}`);
    const world = new World(withParts(cluster.url, { pathname: name }));
    admin.onClose(() => world.close());
    return world;
  }

  const rig = {
    admin,
    /** CurrenciCombo as `serve` runs it by default, on a database of its own. */
    async startOurs({ distance, ...options } = {}) {
      const world = await newDatabase();
      await world.cli('migrate');
      const apiKey = await world.apiKey('bench');
      const server = await world.serve(via(distance, world), [], {
        ...DISCARD_LOG,
        ...options,
      });
      return { world, server, api: client(server.url, apiKey) };
    },
    async startPeer(name, env = {}, distance?) {
      const world = await newDatabase();
      const server = await world.serve({ ...env, ...via(distance, world) }, [], peerProgram(name));
      return client(server.url);
    },
    /** A way to the database that takes about a millisecond longer. */
    async startDistance() {
      const port = await reservePort();
      const [program, script] = peerProgram('distance').command;
      const proxy = launch(program, [script, port, new URL(cluster.url).port]);
      admin.onClose(() => proxy.kill());
      await until('the proxy listens', () => proxy.stdout);
      const distant = new World(withParts(cluster.url, { port }));
      const times = [];
      for (let count = 0; count < 200; count++)
        times.push(await timeMs(() => distant.sql('SELECT')));
      await distant.close();
      return { port, roundTripMs: median(times) };
    },
    async startRedis() {
      const [port, folder] = [await reservePort(), scratchFolder()];
      const redis = launch('redis-server', [
        '--bind',
        '127.0.0.1',
        '--port',
        port,
        '--dir',
        folder.path,
      ]);
      admin.onClose(() => redis.kill().finally(folder.remove));
      if (!redis.child.pid)
        throw new Error('The peer needs Redis: sudo apt-get install redis-server');
      await until('Redis is ready', () => redis.stdout.includes('Ready to accept'));
      return `redis://127.0.0.1:${port}`;
    },
    async describeMachine() {
      const [{ server_version: postgres }] = await admin.sql('SHOW server_version');
      const [{ fsync }] = await admin.sql('SHOW fsync');
      const memory = Math.round(totalmem() / 2 ** 30);
      return `${cpus().length} × ${cpus()[0].model}, ${memory} GiB, Node ${process.version}, PostgreSQL ${postgres}, fsync ${fsync}`;
    },
  };
  try {
    return await work(rig);
  } finally {
    await admin.close();
    cluster.remove();
  }
}
