import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { defer, firstValueFrom, retry } from 'rxjs';
import { SYSTEM_ACTOR } from '../../../history/actor.js';
import { Database } from '../../../platform/database/database.js';
import { Refusal } from '../../../platform/errors/refusal.js';
import { MAX_XML_BYTES } from '../../../platform/http/body/request-body.js';
import { LOGGER, type Logger } from '../../../platform/observability/logger.js';
import { isZip } from '../../../platform/zip/open-zip.js';
import { BankInbox } from '../../inbox/bank-inbox.js';
import { notePoll } from '../connections/connection-lease.js';
import { ON_SERVER } from '../connections/inbox-file.entity.js';
import {
  type InboxKey,
  keepDownload,
  keptBytes,
  noteGone,
  noteNotFetched,
  noteRead,
  readingsOf,
} from '../connections/inbox-files.js';
import type { SftpSession } from '../sftp/sftp-session.js';
import { SftpError } from '../sftp/ssh-link.js';
import { TransportError } from '../transport.js';
import { type ListedFile, filesToFetch, listInbox } from './inbox-listing.js';
import { type Sync, describeFailure } from './sync.js';

const MIB = 1024 * 1024;
// Room for the largest archive, in PGP's armour.
const MAX_FILE_BYTES = 70 * MIB;
const MAX_ERROR_LENGTH = 500;
// A second, and a little for a file system whose clock is coarse.
const TIME_RESOLUTION_MS = 1050;
// What has been downloaded may be the only copy, so it is worth waiting out a short outage.
const KEEP_RETRIES = { count: 10, delay: 1000 };

/** Applies each new or changed file in a connection's inbox, and leaves it there. */
@Injectable()
export class InboxPoller {
  constructor(
    private readonly database: Database,
    private readonly inbox: BankInbox,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  /** Never rejects. Its failure is noted on the connection, and stops no sending. */
  async poll(sync: Sync): Promise<void> {
    const { lease } = sync;
    let secondsUntilNext = lease.pollSeconds;
    let failure: string | undefined;
    try {
      if (!(await this.readAll(sync))) secondsUntilNext = 0;
    } catch (error) {
      failure = describeFailure(error, this.logger);
      this.logger.warn({ connection: lease.name, cause: failure }, 'An inbox was not polled');
    }
    await this.database
      .for(lease.tenantId)
      .transaction((tx) => notePoll(tx, lease, secondsUntilNext, failure))
      .catch((err: unknown) => this.logger.warn({ err }, 'A poll was not recorded'));
  }

  /** False if the sync ended first. */
  private async readAll(sync: Sync): Promise<boolean> {
    const { lease, session } = sync;
    const database = this.database.for(lease.tenantId);
    const readings = await readingsOf(database, lease);
    for (const reading of readings) {
      if (!reading.isKept || reading.keysVersion === keysVersionOf(sync)) continue;
      if (!sync.isOn()) return false;
      const bytes = await keptBytes(database, lease, reading);
      if (bytes) await this.apply(sync, reading, bytes);
    }

    const listed = await listInbox(session, lease.inbox);
    const gone = readings.flatMap(({ name, goneId }) =>
      goneId === ON_SERVER && !listed.has(name) ? name : [],
    );
    if (gone.length > 0) await database.transaction((tx) => noteGone(tx, lease, gone));
    for (const file of filesToFetch(listed, readings)) {
      if (!sync.isOn()) return false;
      await this.fetch(sync, file);
    }
    return true;
  }

  /** The bytes are stored before they are read, since the bank may never hand them over again. */
  private async fetch(sync: Sync, file: ListedFile): Promise<void> {
    const { lease, session } = sync;
    const [database, { name }] = [this.database.for(lease.tenantId), file];
    const bytes = await download(session, file).catch(async (cause: unknown) => {
      const failure = {
        name,
        version: isContentAtFault(cause) ? file.version : null,
        error: this.describe(sync, cause),
      };
      await database.transaction((tx) => noteNotFetched(tx, lease, failure));
    });
    if (!bytes) return;
    const keep = (): Promise<void> =>
      database.transaction((tx) => keepDownload(tx, lease, name, file.version, bytes));
    await firstValueFrom(defer(keep).pipe(retry(KEEP_RETRIES)));
    if (await this.apply(sync, { name, goneId: ON_SERVER }, bytes)) return;
    // Now, as the bank's next file may have the same name by the next poll.
    if (!(await session.stat(file.path).catch(() => true)))
      await database.transaction((tx) => noteGone(tx, lease, [name]));
  }

  /** False unless all of it was applied. */
  private async apply(sync: Sync, { name, goneId }: InboxKey, bytes: Buffer): Promise<boolean> {
    const { lease, pgp } = sync;
    const database = this.database.for(lease.tenantId);
    const sha256 = createHash('sha256').update(bytes).digest();
    const reading = { name, goneId, sha256, keysVersion: keysVersionOf(sync) };
    try {
      const content = pgp ? await pgp.open(bytes, MAX_FILE_BYTES) : bytes;
      if (!isZip(content)) requireAtMost(MAX_XML_BYTES, content.length);
      const delivery = await this.inbox.read(content, lease.tenantId);
      const faults = delivery.flatMap((member) =>
        'error' in member ? `${member.name}: ${member.error}` : [],
      );
      await database.transaction(async (tx) => {
        await this.inbox.receiveArchive(
          tx,
          { tenantId: lease.tenantId, actor: SYSTEM_ACTOR },
          delivery,
        );
        noteRead(tx, lease, { ...reading, error: asStored(faults.join(' ')) || null });
      });
      return faults.length === 0;
    } catch (cause) {
      const failure = {
        keysVersion: isContentAtFault(cause) ? reading.keysVersion : null,
        error: this.describe(sync, cause),
      };
      await database.transaction((tx) => noteRead(tx, lease, { ...reading, ...failure }));
      return false;
    }
  }

  private describe({ lease }: Sync, cause: unknown): string {
    // Neither the name nor the cause is logged, since either may hold an IBAN.
    this.logger.warn({ connection: lease.name }, 'An inbox file could not be read');
    return asStored(describeFailure(cause, this.logger));
  }
}

async function download(session: SftpSession, file: ListedFile): Promise<Buffer> {
  requireAtMost(MAX_FILE_BYTES, file.size);
  // A second change within the same second could leave the listing as it is, and so be missed.
  const settlingMs = file.modifiedAt * 1000 + TIME_RESOLUTION_MS - Date.now();
  if (settlingMs > 0 && settlingMs <= TIME_RESOLUTION_MS) await sleep(settlingMs);
  const bytes = await session.read(file.path, file.size, MAX_FILE_BYTES);
  requireAtMost(MAX_FILE_BYTES, bytes.length);
  return bytes;
}

function requireAtMost(maxBytes: number, bytes: number): void {
  if (bytes <= maxBytes) return;
  throw new TransportError(`The file is too large: the limit is ${maxBytes / MIB} MiB.`);
}

/** If so, the same bytes and keys would fail in the same way again. */
function isContentAtFault(error: unknown): boolean {
  if (error instanceof Refusal) return error.code !== 'unavailable';
  return error instanceof TransportError && !(error instanceof SftpError);
}

function keysVersionOf({ pgp }: Sync): string {
  return pgp?.version ?? '';
}

/** An error may quote the file, which may hold anything. */
function asStored(error: string): string {
  return error.slice(0, MAX_ERROR_LENGTH).replace(/\p{C}/gu, ' ');
}
