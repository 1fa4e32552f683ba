import { once } from 'node:events';
import * as fs from 'node:fs';
import { type AddressInfo, type Socket, createServer } from 'node:net';
import { join, posix } from 'node:path';
import type { Server } from 'ssh2';
import { fingerprintOf } from '../../banking/channels/sftp/ssh-keys.js';
import type { Step } from './folder-server.js';

/** Gives the bank a payment file, and returns its status report. */
type TakeFile = (file: Buffer) => Promise<string>;

/**
 * The simulated bank's SFTP server, on loopback. Its folder holds what a bank would tell a customer
 * (`port`, `host-key`, the customer's `key`), and under `files` its `outbox` and `inbox`.
 */
export class SandboxSftp {
  private readonly sockets = new Set<Socket>();
  private readonly listener = createServer({ noDelay: true }, (socket) => this.accept(socket));
  private server: Promise<Server> | undefined;

  constructor(
    private readonly folder: string,
    private readonly takeFile: TakeFile,
  ) {}

  async start(): Promise<void> {
    for (const name of ['outbox', 'inbox']) {
      fs.mkdirSync(this.path('files', name), { recursive: true, mode: 0o700 });
    }
    if (!fs.existsSync(this.path('host-key'))) await this.makeKeys();
    // A connection keeps its port, so the server comes back on the same one if it can.
    const saved = fs.existsSync(this.path('port')) ? Number(this.read('port')) : 0;
    await this.listen(saved).catch(() => this.listen(0));
    fs.writeFileSync(this.path('port'), `${(this.listener.address() as AddressInfo).port}\n`);
  }

  stop(): void {
    this.listener.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private async listen(port: number): Promise<void> {
    await once(this.listener.listen(port, '127.0.0.1').unref(), 'listening');
  }

  private async makeKeys(): Promise<void> {
    const { utils } = (await import('ssh2')).default;
    const [host, user] = [
      utils.generateKeyPairSync('ed25519'),
      utils.generateKeyPairSync('ed25519'),
    ];
    fs.writeFileSync(this.path('server-key'), host.private, { mode: 0o600 });
    fs.writeFileSync(this.path('key'), user.private, { mode: 0o600 });
    const [, publicKey = ''] = host.public.split(' ');
    fs.writeFileSync(this.path('host-key'), `${fingerprintOf(Buffer.from(publicKey, 'base64'))}\n`);
  }

  /** SSH is loaded for the first visitor, since most sandboxes never get one. */
  private accept(socket: Socket): void {
    this.sockets.add(socket);
    socket.on('error', () => undefined).on('close', () => this.sockets.delete(socket));
    this.server ??= import('./folder-server.js').then(({ createFolderServer }) =>
      createFolderServer({
        root: this.path('files'),
        hostKey: this.read('server-key'),
        userKey: this.read('key'),
        onStep: (step) => this.takeFinishedFiles(step),
      }),
    );
    this.server.then(
      (server) => server.injectSocket(socket),
      () => socket.destroy(),
    );
  }

  /** Looks at each poll too, for a file that a stop or a failure left in the outbox. */
  private async takeFinishedFiles({ operation, when }: Step): Promise<void> {
    const isTime =
      operation === 'RENAME' ? when === 'after' : operation === 'OPENDIR' && when === 'before';
    if (!isTime) return;
    for (const name of fs.readdirSync(this.path('files', 'outbox'))) {
      if (name.endsWith('.xml')) await this.take(name).catch(() => undefined);
    }
  }

  private async take(name: string): Promise<void> {
    const file = this.path('files', 'outbox', name);
    const report = await this.takeFile(fs.readFileSync(file));
    fs.writeFileSync(this.path('files', 'inbox', `${posix.parse(name).name}-status.xml`), report);
    fs.rmSync(file);
  }

  private read(name: string): string {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  private path(...names: string[]): string {
    return join(this.folder, ...names);
  }
}
