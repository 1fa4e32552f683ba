import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { reservePort } from './ports.ts';
import { until } from './wait.ts';

/** A real SMTP server on loopback, which offers STARTTLS with a certificate that nobody trusts. While `isBusy`, it takes nothing. */
export async function startMailServer() {
  const [received, port] = [[], await reservePort()];
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onMailFrom: (_from, _session, done) =>
      done(mail.isBusy ? Object.assign(new Error('Busy'), { responseCode: 451 }) : undefined),
    async onData(stream, { envelope }, done) {
      received.push({
        ...(await simpleParser(stream)),
        recipients: envelope.rcptTo.map(({ address }) => address),
      });
      done();
    },
  }).on('error', () => {});
  await new Promise((resolve) => server.listen(port, '127.0.0.1', resolve));
  const mail = {
    isBusy: false,
    settings: {
      SMTP_URL: `smtp://127.0.0.1:${port}`,
      MAIL_FROM: 'Payments <payments@example.com>',
    },
    to: ({ email }, subject = /./) =>
      received.filter((one) => one.recipients.includes(email) && subject.test(one.subject)),
    next: (person, subject?, index = 0) =>
      until(`mail ${index} about ${subject}`, () => mail.to(person, subject)[index]),
    close: () => new Promise((resolve) => server.close(resolve)),
  };
  return mail;
}
