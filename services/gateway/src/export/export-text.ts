import { FleetfindError, type ExportWriter, type TurnEvent } from '@fleetfind/contracts';

/** The pieces of an export. It yields nothing until a search starts, so that a turn without one can still be refused. */
export async function* exportText(batches: AsyncIterable<TurnEvent[]>, writer: ExportWriter): AsyncGenerator<string> {
  let searching = false;
  let explanation = '';
  let text = writer.start;
  for await (const events of batches) {
    for (const event of events) {
      if (event.type === 'tool_call') searching = true;
      else if (!searching && event.type === 'error') explanation += `${event.message} `;
      else if (!searching && event.type === 'delta' && event.source !== 'opening') explanation += event.content;
      text += writer.write(event);
    }
    const done = events.at(-1)?.type === 'done';
    if (done && !searching) {
      throw new FleetfindError(400, 'nothing-to-export', explanation.trim() || 'This turn ran no search. Ask again.');
    }
    if (!searching || !text) continue;
    yield text;
    text = '';
    if (done) return;
  }
  throw new FleetfindError(503, 'export-cut', 'The export stopped before its end. Ask for it again.');
}
