import { startCluster } from '../support/cluster.ts';
import { startDatabaseProxy } from '../support/database-proxy.ts';
import { reservePort } from '../support/ports.ts';
import { World } from '../support/world.ts';

/** A PostgreSQL of its own, behind a proxy, and the processes that use it. */
export async function startFleet() {
  const cluster = await startCluster();
  const [world, proxy] = [new World(cluster.url), await startDatabaseProxy(cluster.url)];
  const fleet = {
    cluster,
    world,
    proxy,
    apis: [],
    workers: [],
    /** Exits that nobody asked for. */
    crashes: [],

    /** A process that can be started again with the same settings and port. */
    async add(group, env, args, options?) {
      const settings = { ...env, DATABASE_URL: proxy.url, PORT: await reservePort() };
      const member = {
        async start() {
          const server = (member.server = await world.serve(settings, args, options));
          server.exited.then(
            (code) => code !== 'SIGKILL' && fleet.crashes.push(`exit ${code}: ${server.stderr}`),
          );
        },
      };
      await member.start();
      group.push(member);
    },

    async stop() {
      await world.close();
      proxy.close();
      cluster.remove();
    },
  };
  return fleet;
}
