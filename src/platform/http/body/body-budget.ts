import { Refusal } from '../../errors/refusal.js';

const MIB = 1024 * 1024;
// A tenant's share is two of the largest bodies, so it takes three tenants to make a fourth wait.
const TENANT_BYTES = 40 * MIB;
const TOTAL_BYTES = 120 * MIB;
// Half of the time in which a request must arrive, which leaves the other half for sending it.
const MAX_WAIT_MS = 60_000;

interface Reservation {
  tenantId: string;
  bytes: number;
  grant(): void;
}

/** Bounds the memory of the large bodies in hand. One that must wait stays unread in its socket. */
export class BodyBudget {
  private readonly granted = new Set<Reservation>();
  private readonly waiting = new Set<Reservation>();

  /** Resolves once there is room, with the function that gives it back. */
  reserve(tenantId: string, bytes: number): Promise<() => void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.withdraw(reservation);
        reject(
          new Refusal('unavailable', 'Too many large requests are in progress. Retry shortly.'),
        );
      }, MAX_WAIT_MS).unref();
      const reservation: Reservation = {
        tenantId,
        bytes: Math.min(bytes, TENANT_BYTES),
        grant: () => {
          clearTimeout(timer);
          resolve(() => this.withdraw(reservation));
        },
      };
      this.waiting.add(reservation);
      this.grantWhatFits();
    });
  }

  private withdraw(reservation: Reservation): void {
    this.waiting.delete(reservation);
    this.granted.delete(reservation);
    this.grantWhatFits();
  }

  /** Each tenant's bodies go in order of arrival, so its small ones cannot starve a large one. */
  private grantWhatFits(): void {
    const blockedTenants = new Set<string>();
    for (const reservation of this.waiting) {
      if (blockedTenants.has(reservation.tenantId) || !this.fits(reservation)) {
        blockedTenants.add(reservation.tenantId);
        continue;
      }
      this.waiting.delete(reservation);
      this.granted.add(reservation);
      reservation.grant();
    }
  }

  private fits({ tenantId, bytes }: Reservation): boolean {
    let [total, own] = [bytes, bytes];
    for (const other of this.granted) {
      total += other.bytes;
      if (other.tenantId === tenantId) own += other.bytes;
    }
    return total <= TOTAL_BYTES && own <= TENANT_BYTES;
  }
}
