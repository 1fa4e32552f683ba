import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LocalCluster } from '../../dist/src/sandbox/local-cluster.js';
import { client } from './client.ts';
import { scratchFolder } from './cluster.ts';
import { serve } from './world.ts';

/** A sandbox in a folder of its own. `remove` stops all that was started in it. */
export function createSandbox() {
  const folder = scratchFolder();
  const DATA_DIR = join(folder.path, "owner's work", '.data');
  const lockFile = join(DATA_DIR, 'postgres/data/postmaster.pid');
  const servers = [];
  return {
    DATA_DIR,
    lockFile,
    lockLine: (index) => Number(readFileSync(lockFile, 'utf8').split('\n')[index]),
    async start(env = {}, options = {}) {
      const server = await serve({ DATA_DIR, ...env }, [], options);
      servers.push(server);
      return {
        server,
        api: client(server.url, readFileSync(join(DATA_DIR, 'api-key'), 'utf8').trim()),
      };
    },
    async remove() {
      await Promise.all(servers.map((server) => server.kill()));
      if (existsSync(lockFile)) new LocalCluster(DATA_DIR).stop('immediate');
      folder.remove();
    },
  };
}
