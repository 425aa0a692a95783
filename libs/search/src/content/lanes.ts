/** Runs a bounded number of jobs at once. The first failure is thrown to whoever waits next. */
export class Lanes {
  private running = 0;
  private readonly waiting: (() => void)[] = [];
  private failure: { error: unknown } | undefined;

  constructor(private readonly width: number) {}

  /** Resolves once the job has started, which it always does, so that it can release what it holds. */
  async start(job: () => Promise<void>): Promise<void> {
    while (this.running >= this.width) await this.oneEnds();
    this.running++;
    void job()
      .catch((error: unknown) => void (this.failure ??= { error }))
      .then(() => {
        this.running--;
        for (const resume of this.waiting.splice(0)) resume();
      });
    if (this.failure) throw this.failure.error;
  }

  async drain(): Promise<void> {
    while (this.running > 0) await this.oneEnds();
    if (this.failure) throw this.failure.error;
  }

  private oneEnds(): Promise<void> {
    return new Promise((resume) => this.waiting.push(resume));
  }
}
