import type { LogWriter } from '@fleetfind/bus/gateway';
import { repeat } from '../../app/repeat';
import type { TurnSignals } from './running-search';

const PULSE_MS = 1_000;

/** Tells a turn when to stop: it was cancelled, nobody reads it, or it belongs to another gateway now. */
export class TurnSupervisor implements TurnSignals {
  private readonly controllers = {
    cancelled: new AbortController(),
    released: new AbortController(),
    either: new AbortController(),
  };
  readonly cancelled = this.controllers.cancelled.signal;
  readonly released = this.controllers.released.signal;
  readonly either = this.controllers.either.signal;
  private readonly cleanUps: (() => void)[] = [];

  /** Pulses are counted rather than seconds, so that an outage of Redis is not taken for a reader's absence. */
  watch(writer: LogWriter, abandonAfterSeconds: number): void {
    if (writer.claim.cancelled) this.cancel();
    let unreadPulses = 0;
    let lastReads = 0;
    const pulse = async (): Promise<void> => {
      const { cancelled, readers, reads } = await writer.pulse();
      unreadPulses = readers || reads !== lastReads ? 0 : unreadPulses + 1;
      lastReads = reads;
      if (cancelled || unreadPulses * PULSE_MS > abandonAfterSeconds * 1_000) this.cancel();
    };
    // Most turns are over before the first pulse.
    const first = setTimeout(
      () => this.untilStopped(repeat(pulse, PULSE_MS, (error) => this.release(error))),
      PULSE_MS,
    );
    this.untilStopped(() => clearTimeout(first));
  }

  untilStopped(cleanUp: () => void): void {
    this.cleanUps.push(cleanUp);
  }

  cancel(): void {
    this.controllers.cancelled.abort();
    this.controllers.either.abort();
  }

  release(reason: unknown): void {
    this.controllers.released.abort(reason);
    this.controllers.either.abort(reason);
  }

  stop(): void {
    for (const cleanUp of this.cleanUps) cleanUp();
  }
}
