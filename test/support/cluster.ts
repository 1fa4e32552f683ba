import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LocalCluster } from '../../dist/src/sandbox/local-cluster.js';
import { reservePort } from './ports.ts';

/** A folder that PostgreSQL's user can enter when the tests run as root. */
export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), 'currencicombo-'));
  chmodSync(path, 0o711);
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}

/** A real PostgreSQL with default settings, started the way the sandbox starts its own. */
export async function startCluster() {
  const folder = scratchFolder();
  const cluster = new LocalCluster(folder.path);
  const port = await reservePort();
  const url = new URL(await cluster.start(port));
  url.searchParams.delete('application_name');
  const remove = () => {
    process.off('exit', remove);
    cluster.stop('immediate');
    folder.remove();
  };
  process.on('exit', remove);
  return {
    url: url.href,
    crash: () => cluster.stop('immediate'),
    restart: () => cluster.start(port),
    remove,
  };
}

export function withParts(url, parts) {
  return Object.assign(new URL(url), parts).href;
}
