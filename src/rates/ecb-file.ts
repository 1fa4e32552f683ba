import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { DateTime } from 'luxon';
import { callerOf } from '../identity/caller.js';
import { invalidField } from '../platform/errors/refusal.js';
import { Preparation } from '../platform/http/before-transaction.js';
import { bodyOf } from '../platform/http/body/request-body.js';
import { ThreadPool } from '../platform/threads/thread-pool.js';
import { readDto } from '../platform/validation/read-dto.js';
import { type EcbDay, readEcbDay } from './ecb-day.js';
import type { Rates } from './rate-tables.js';
import { SetRatesDto } from './rates.dto.js';

const FRANKFURT = 'Europe/Berlin';
const PUBLICATION_HOUR = 16;
// The daily file is 2 KB, but the one with every day since 1999 takes a second to read.
const MAX_BYTES_READ_IN_PLACE = 32 * 1024;

export type EcbRates = Pick<Rates, 'base' | 'rates' | 'asOf'>;

/** Reads the ECB's euro reference rates from a request, unless its body is JSON. */
@Injectable()
export class PostedEcbFile extends Preparation<EcbRates | undefined> {
  private readonly threads = new ThreadPool<Uint8Array, EcbDay>(
    new URL('./ecb-day.thread.js', import.meta.url),
    { heapMib: 256, timeoutMs: 60_000 },
  );

  protected async prepare(request: FastifyRequest): Promise<EcbRates | undefined> {
    const { bytes, isJson } = bodyOf(request);
    if (isJson) return undefined;
    if (bytes.length <= MAX_BYTES_READ_IN_PLACE) return checked(readEcbDay(bytes));
    return checked(await this.threads.run(callerOf(request).tenantId, bytes));
  }
}

function checked(day: EcbDay): EcbRates {
  const date = DateTime.fromFormat(day.time, 'yyyy-MM-dd', { zone: FRANKFURT });
  if (!date.isValid) throw invalidField('time', 'must be a real date, written as YYYY-MM-DD');
  // By the day, not the hour: the file can appear a few minutes early.
  if (date > DateTime.now()) throw invalidField('time', 'must not be in the future');

  const { base, rates } = readDto(SetRatesDto, { base: 'EUR', rates: day.rates });
  return { base, rates, asOf: date.set({ hour: PUBLICATION_HOUR }).toJSDate() };
}
