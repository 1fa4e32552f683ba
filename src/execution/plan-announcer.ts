import { Injectable } from '@nestjs/common';
import { EventLog, type NewEvent } from '../events/event-log.js';
import type { Payment } from '../payments/payment.entity.js';
import { paymentEvent } from '../payments/payments-writer.js';
import { planEventData, type PlanLabels } from '../plans/plan-event.js';
import type { PlanStatus } from '../plans/plan-status.js';
import type { Transaction } from '../platform/database/transaction.js';
import { PlanSignals } from './stream/plan-signals.js';

export interface PlanNews {
  planId: string;
  /** These two are absent when only the plan's payments changed. */
  status?: Exclude<PlanStatus, 'draft'>;
  labels?: PlanLabels;
  newPayments?: Payment[];
}

/** Makes a change to plans known: to the event feed and webhooks, and to open streams. */
@Injectable()
export class PlanAnnouncer {
  constructor(
    private readonly events: EventLog,
    private readonly signals: PlanSignals,
  ) {}

  announce(tx: Transaction, tenantId: string, news: PlanNews[]): void {
    const events = news.flatMap(({ planId, status, labels, newPayments = [] }): NewEvent[] =>
      status && labels
        ? [
            { type: `plan.${status}`, data: planEventData(planId, status, labels) },
            ...newPayments.map(paymentEvent),
          ]
        : [],
    );
    this.events.record(tx, tenantId, events);
    this.signals.signalAfterCommit(
      tx,
      news.map(({ planId }) => planId),
    );
  }
}
