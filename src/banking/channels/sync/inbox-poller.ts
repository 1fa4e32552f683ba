import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { SYSTEM_ACTOR } from '../../../history/actor.js';
import { Database } from '../../../platform/database/database.js';
import { Refusal } from '../../../platform/errors/refusal.js';
import { MAX_XML_BYTES } from '../../../platform/http/body/request-body.js';
import { LOGGER, type Logger } from '../../../platform/observability/logger.js';
import { isZip } from '../../../platform/zip/open-zip.js';
import { BankIntake, type Delivery } from '../../reconciliation/bank-intake.js';
import { notePoll } from '../connections/connection-lease.js';
import { forgetReadings, noteReading, readingsOf } from '../connections/inbox-files.js';
import { SftpError } from '../sftp/ssh-link.js';
import { TransportError } from '../transport.js';
import { type ListedFile, filesToRead, listInbox } from './inbox-listing.js';
import { type Sync, describeFailure } from './sync.js';

const MIB = 1024 * 1024;
// Room for the largest archive, in PGP's armour.
const MAX_FILE_BYTES = 70 * MIB;
const MAX_ERROR_LENGTH = 500;
// A second, and a little for a file system whose clock is coarse.
const TIME_RESOLUTION_MS = 1050;

/** Applies each new or changed file in a connection's inbox, and leaves it there. */
@Injectable()
export class InboxPoller {
  constructor(
    private readonly database: Database,
    private readonly intake: BankIntake,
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
    const listed = await listInbox(session, lease.inbox);
    const readings = await readingsOf(database, lease);
    const gone = readings.map(({ name }) => name).filter((name) => !listed.has(name));
    if (gone.length > 0) await database.transaction((tx) => forgetReadings(tx, lease, gone));

    for (const file of filesToRead(listed, readings, keysVersionOf(sync))) {
      if (!sync.isOn()) return false;
      await this.readOne(sync, file);
    }
    return true;
  }

  private async readOne(sync: Sync, file: ListedFile): Promise<void> {
    const { lease } = sync;
    const database = this.database.for(lease.tenantId);
    const author = { tenantId: lease.tenantId, actor: SYSTEM_ACTOR };
    const reading = { name: file.name, version: file.version, keysVersion: keysVersionOf(sync) };
    try {
      const delivery = await this.download(sync, file);
      await database.transaction(async (tx) => {
        const results = await this.intake.apply(tx, author, delivery);
        const faults = results.flatMap((result) =>
          'error' in result ? `${result.name}: ${result.error}` : [],
        );
        noteReading(tx, lease, { ...reading, error: asStored(faults.join(' ')) || null });
      });
    } catch (cause) {
      // Neither the name nor the cause is logged, since either may hold an IBAN.
      this.logger.warn({ connection: lease.name }, 'An inbox file could not be read');
      const error = asStored(describeFailure(cause, this.logger));
      const version = isContentAtFault(cause) ? file.version : null;
      await database.transaction((tx) => noteReading(tx, lease, { ...reading, version, error }));
    }
  }

  private async download({ lease, session, pgp }: Sync, file: ListedFile): Promise<Delivery> {
    requireAtMost(MAX_FILE_BYTES, file.size);
    // A second change within the same second could leave the listing as it is, and so be missed.
    const settlingMs = file.modifiedAt * 1000 + TIME_RESOLUTION_MS - Date.now();
    if (settlingMs > 0 && settlingMs <= TIME_RESOLUTION_MS) await sleep(settlingMs);
    const bytes = await session.read(file.path, file.size, MAX_FILE_BYTES);
    requireAtMost(MAX_FILE_BYTES, bytes.length);
    const content = pgp ? await pgp.open(bytes, MAX_FILE_BYTES) : bytes;
    if (!isZip(content)) requireAtMost(MAX_XML_BYTES, content.length);
    return this.intake.read(content, lease.tenantId);
  }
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
