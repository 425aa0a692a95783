/** The data of some whole events, and the id of the last. */
export interface FrameBatch {
  json: string[];
  cursor?: string;
}

/** Gathers a parser's events until they are taken. */
export class FrameBatcher {
  private batch: FrameBatch = { json: [] };

  readonly add = ({ id, data }: { id?: string; data: string }): void => {
    // fetch-event-source reports a comment before a blank line as an event without data.
    if (!data) return;
    this.batch.json.push(data);
    this.batch.cursor = id;
  };

  take(): FrameBatch {
    const taken = this.batch;
    this.batch = { json: [] };
    return taken;
  }
}
