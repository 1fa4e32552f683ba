import { once } from 'node:events';
import * as fs from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import ssh2 from 'ssh2';
import { fingerprintOf } from '../../dist/src/banking/channels/sftp/ssh-keys.js';
import { createFolderServer } from '../../dist/src/sandbox/sftp/folder-server.js';
import { scratchFolder } from './cluster.ts';

/** Every point at which sending a file can be cut off. */
export const SENDING_STEPS = [
  'before LOGIN',
  ...['OPEN', 'WRITE', 'CLOSE', 'RENAME'].flatMap((name) => [`before ${name}`, `after ${name}`]),
];

export const newSshKey = (type = 'ed25519', options = {}) =>
  ssh2.utils.generateKeyPairSync(type, options);
export const fingerprint = (key) => fingerprintOf(ssh2.utils.parseKey(key.public).getPublicSSH());

/** A bank's folders. It takes every finished file out of the outbox whenever `takeFiles` is called. */
export function bankFolders() {
  const folder = scratchFolder();
  const path = (...names) => join(folder.path, ...names);
  for (const name of ['out', 'in', 'staging', 'taken']) fs.mkdirSync(path(name));
  const bank = {
    path,
    remove: folder.remove,
    taken: [],
    onTaken: (file) => bank.taken.push(file),
    takeFiles() {
      const names = fs.existsSync(path('out')) ? fs.readdirSync(path('out')) : [];
      for (const name of names.filter((each) => !each.endsWith('.part'))) {
        fs.renameSync(path('out', name), path('taken', name));
        bank.onTaken({ name, bytes: fs.readFileSync(path('taken', name)) });
        fs.rmSync(path('taken', name));
      }
    },
    /** Dated a while ago unless `isNew`, as a file is not read in the second of its last change. */
    put(name, bytes, { isNew = false } = {}) {
      fs.writeFileSync(path('putting'), bytes);
      if (!isNew) fs.utimesSync(path('putting'), 0, (bank.clock += 1));
      fs.renameSync(path('putting'), path('in', name));
    },
    clock: 1_000_000_000,
    parts: () => ['out', 'staging'].flatMap((name) => fs.readdirSync(path(name))),
  };
  return bank;
}

/** An SFTP bank that takes a file away before it even acknowledges the rename, and can fail at any step. */
export async function startSftpBank() {
  const [hostKey, userKey, folders] = [newSshKey(), newSshKey(), bankFolders()];
  fs.writeFileSync(folders.path('key'), userKey.private);
  const sockets = new Set();
  let latest;
  const bank = Object.assign(folders, {
    /** How often each step, such as "before RENAME", was reached. */
    counts: {},
    downloads: [],
    mostSessions: 0,
    /** Gets the step and its path. The request waits for it, and is refused if it throws. */
    onStep() {},
    /** Acts the first time that the step is reached on a file that is being sent. */
    at(wanted, act) {
      return new Promise((reached) => {
        bank.onStep = (step, path) => {
          if (step !== wanted || path.startsWith('/in')) return;
          bank.onStep = () => {};
          reached(path);
          return act(path);
        };
      });
    },
    cut: () => sockets.forEach((socket) => socket.destroy()),
    /** Says goodbye as OpenSSH does, with a reason whose number is also SFTP's for "no such file". */
    disconnect: () => latest._protocol.disconnect(2),
    close() {
      listener.close();
      bank.cut();
      folders.remove();
    },
  });

  const server = createFolderServer({
    root: bank.path(),
    hostKey: hostKey.private,
    userKey: userKey.private,
    async onStep({ when, operation, path }) {
      const step = `${when} ${operation}`;
      bank.counts[step] = (bank.counts[step] ?? 0) + 1;
      if (step === 'before OPEN' && path.startsWith('/in/')) bank.downloads.push(path.slice(4));
      if (when === 'after') bank.takeFiles();
      await bank.onStep(step, path);
    },
  });
  server.on('connection', (connection) => (latest = connection));
  const listener = net.createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    bank.mostSessions = Math.max(bank.mostSessions, sockets.size);
    for (const event of ['end', 'close']) socket.on(event, () => sockets.delete(socket));
    server.injectSocket(socket);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');

  const settings = {
    host: '127.0.0.1',
    port: listener.address().port,
    username: 'customer',
    keyFile: bank.path('key'),
    hostKey: fingerprint(hostKey),
    outbox: '/out',
    inbox: '/in',
  };
  return Object.assign(bank, { settings });
}
