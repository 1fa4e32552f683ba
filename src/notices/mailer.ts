import { Inject, Injectable } from '@nestjs/common';
import { type Member, holdMember, membersWithIds } from '../identity/people/members.js';
import { newLinkToken, signInUrl } from '../identity/sessions/sign-in-links.js';
import { Settings } from '../platform/config/settings.js';
import { publicUrlOf } from '../platform/config/sign-in-settings.js';
import { Database } from '../platform/database/database.js';
import { TaskRegistry } from '../platform/jobs/task-registry.js';
import { LOGGER, type Logger } from '../platform/observability/logger.js';
import { Metrics } from '../platform/observability/metrics.js';
import { reaches } from '../rights/rights.js';
import { type SendMail, mailTransport } from './mail-transport.js';
import {
  type DueNotice,
  countFailingNotices,
  endTry,
  purgeNotices,
  takeDueMails,
} from './notice-queue.js';
import { type Mail, invitationMail, noticeMail, signInMail } from './notice-words.js';
import type { NoticeKind } from './notice.entity.js';
import { WaitingNotices } from './waiting-notices.js';

const EVERY_SECONDS = 2;
// No mail is begun later in a job, so that the job ends within its time.
const RUN_FOR_MS = 5000;

/** Sends each notice at least once. A mail server's trouble holds one worker, and nothing that pays. */
@Injectable()
export class Mailer {
  private isRunning = false;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly waiting: WaitingNotices,
    @Inject(LOGGER) private readonly logger: Logger,
    tasks: TaskRegistry,
    metrics: Metrics,
  ) {
    metrics.gauge(
      'notices_failing',
      'Notices whose mail could not be sent, and is being tried again.',
      () => countFailingNotices(database),
    );
    if (!settings.mail) return;
    const send = mailTransport(settings.mail);
    tasks.register({
      name: 'send_notices',
      lane: 'main',
      everySeconds: EVERY_SECONDS,
      run: () => this.run(send),
    });
    tasks.register({
      name: 'purge_notices',
      lane: 'main',
      everySeconds: 600,
      run: () => database.transaction(purgeNotices),
    });
  }

  private async run(send: SendMail): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    try {
      await this.waiting.find();
      for (const deadline = performance.now() + RUN_FOR_MS; performance.now() < deadline;) {
        const mails = await this.database.transaction(takeDueMails);
        if (mails.length === 0) break;
        await Promise.all(mails.map((notices) => this.deliver(send, notices)));
      }
    } finally {
      this.isRunning = false;
    }
  }

  /** A person may have been removed or limited since the notices were queued. */
  private async deliver(send: SendMail, taken: DueNotice[]): Promise<void> {
    const [{ personId, kind }] = taken as [DueNotice];
    const [person] = await membersWithIds(this.database, [personId]);
    const maySee = ({ within }: DueNotice): boolean =>
      !!person && (kind === 'invitation' || kind === 'sign_in' || reaches(person, within));
    const notices = taken.filter(maySee);
    let outcome: 'sent' | 'failed' = 'sent';
    try {
      if (person && notices.length > 0)
        await send(person.email, await this.write(person, kind, notices));
    } catch (err) {
      outcome = 'failed';
      this.logger.warn(
        { err, personId, kind },
        'A mail could not be sent, and will be tried again',
      );
    }
    await this.database.transaction((tx) => {
      endTry(tx, notices, outcome);
      endTry(
        tx,
        taken.filter((notice) => !maySee(notice)),
        'dropped',
      );
    });
  }

  private async write(person: Member, kind: NoticeKind, notices: DueNotice[]): Promise<Mail> {
    const site = publicUrlOf(this.settings);
    if (kind === 'invitation') return invitationMail(person, site, this.settings);
    if (kind !== 'sign_in') return noticeMail(kind, notices, person.tenantName, site);
    const token = await this.database.transaction(async (tx) => {
      // Held, so that a removal cannot miss the link.
      if (!(await holdMember(tx, person))) throw new Error('The person has been removed');
      return newLinkToken(tx, person);
    });
    return signInMail(signInUrl(site, token));
  }
}
