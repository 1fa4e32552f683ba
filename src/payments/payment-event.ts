import type { NewEvent } from '../events/event-log.js';
import type { Payment } from './payment.entity.js';
import { viewPayment } from './payments.views.js';

export function paymentEvent(payment: Payment): NewEvent {
  return { type: `payment.${payment.status}`, data: viewPayment(payment) };
}
