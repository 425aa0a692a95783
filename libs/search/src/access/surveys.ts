import { setTimeout as delay } from 'node:timers/promises';

export interface Survey<Findings> {
  startedMs: number;
  tookMs: number;
  findings: Findings;
}

/** Goes through all roots for something. One survey runs at a time, and all who ask meanwhile share the next. */
export class Surveys<Findings> {
  finished: Survey<Findings> | undefined;
  private latest: { startedMs: number; waited?: Promise<unknown> } | undefined;
  private running = Promise.resolve();

  constructor(
    private readonly find: () => Promise<Findings>,
    private readonly patienceMs: number,
  ) {}

  /** Sees to it that one starts after this time. */
  request(afterMs: number): void {
    if (this.latest && this.latest.startedMs > afterMs) return;
    const next: typeof this.latest = { startedMs: Infinity };
    this.running = this.running.then(async () => {
      const [startedMs, began] = [Math.max(Date.now(), afterMs) + 1, performance.now()];
      next.startedMs = startedMs;
      try {
        const findings = await this.find();
        this.finished = { startedMs, tookMs: performance.now() - began, findings };
      } catch {
        if (this.latest === next) this.latest = undefined;
      }
    });
    next.waited = Promise.race([this.running, delay(this.patienceMs, undefined, { ref: false })]);
    this.latest = next;
  }

  /** Resolves when the last one requested ends, or has had its time. It goes on for later tasks. */
  async settled(): Promise<void> {
    await this.latest?.waited;
  }
}
