import { createInterface } from 'node:readline';
import { startDatabaseProxy } from '../support/database-proxy.ts';
import { reservePort } from '../support/ports.ts';
import { startReplicated } from '../support/standby.ts';
import { World } from '../support/world.ts';
import { Gate } from './gate.ts';
import { BrokenSpells } from './key-table.ts';

/** A PostgreSQL of its own with a synchronous standby, behind a proxy, and the processes that use it. */
export async function startFleet() {
  const database = await startReplicated();
  // The proxy reads this at each connection, so it follows a failover with no second hop.
  const primary = new URL(database.primary.url);
  const [world, proxy] = [new World(database.url), await startDatabaseProxy(primary)];
  const fleet = {
    database,
    world,
    proxy,
    apis: [],
    workers: [],
    /** SFTP servers. */
    servers: [],
    /** A fault closes these to make clients, refused payments or the posting of bank messages wait. */
    gates: { clients: new Gate(), paying: new Gate(), uploads: new Gate() },
    spells: new BrokenSpells(),
    /** Each time that this grows, every client sends its last requests again. */
    repeatsAsked: 0,
    refusedOnHold: 0,
    counts: {
      'converted payments, each approved': 0,
      'changes of rates': 0,
      'approvals given again': 0,
      'payments within the group': 0,
    },
    /** Exits that nobody asked for. */
    crashes: [],
    /** The service logs an error only for a fault of its own. */
    loggedErrors: new Set(),

    /** A process that can be started again with the same settings and port. */
    async add(group, env, args, options?) {
      const settings = { ...env, DATABASE_URL: proxy.url, PORT: await reservePort() };
      const member = {
        async start() {
          const server = (member.server = await world.serve(settings, args, options));
          createInterface(server.child.stdout).on('line', (line) => {
            if (line.startsWith('{"level":50'))
              fleet.loggedErrors.add(JSON.parse(line).err?.stack ?? line);
          });
          server.exited.then(
            (code) => code !== 'SIGKILL' && fleet.crashes.push(`exit ${code}: ${server.stderr}`),
          );
        },
      };
      await member.start();
      group.push(member);
    },

    /** The service meets the standby while it is still read-only. A new standby is then made. */
    async failOver(whileReadOnly) {
      await database.failOver(() => {
        primary.port = database.primary.port;
        return whileReadOnly();
      });
      await database.addStandby();
    },

    async stop() {
      await world.close();
      proxy.close();
      database.remove();
    },
  };
  return fleet;
}
