import type { FleetfindClient, SearchState, TurnState, TurnStream } from '@fleetfind/client';
import { FleetfindError, messageOf, type TurnRequest } from '@fleetfind/contracts';
import { connect, localWording } from '../connect';
import { EXIT } from '../exit-codes';
import type { OutputFlags } from '../flags/output-flags';
import { lookOf } from '../terminal/look';
import { ClosedPipe, clearStatus, tell } from '../terminal/output';
import { Narrator } from './narrator';
import { TurnPrinter } from './turn-printer';

const SIGNAL_EXITS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
const CANCEL_WAIT_MS = 5_000;

/** A signal cancels the search on the hosts, and waits briefly for their last word. A second one ends the wait. */
function cancelOnSignal(stream: TurnStream): { exitCode?: number; cancelling?: Promise<void>; release(): void } {
  const signals = Object.keys(SIGNAL_EXITS) as (keyof typeof SIGNAL_EXITS)[];
  const state: ReturnType<typeof cancelOnSignal> = {
    release: () => signals.forEach((name) => process.off(name, onSignal)),
  };
  const leave = (): never => {
    clearStatus();
    process.exit(state.exitCode);
  };
  function onSignal(signal: keyof typeof SIGNAL_EXITS): void {
    if (state.exitCode) leave();
    state.exitCode = SIGNAL_EXITS[signal];
    setTimeout(leave, CANCEL_WAIT_MS).unref();
    state.cancelling = stream.cancel().catch((error) => tell(`fleetfind: could not cancel. ${messageOf(error)}`));
  }
  signals.forEach((name) => process.on(name, onSignal));
  return state;
}

function wasCutByDefault({ done, searches }: TurnState): boolean {
  const hasNoLimit = ({ query }: SearchState): boolean =>
    !(query.limit || query.limitPerHost || query.content?.maxLines || query.follow || query.totals);
  return Boolean(done?.truncated) && searches.some(hasNoLimit);
}

/** Runs a turn to its end, prints it, and sets the exit code. */
export async function runTurn(request: TurnRequest, flags: OutputFlags, given?: FleetfindClient): Promise<void> {
  const client = given ?? (await connect());
  const narrator = new Narrator(flags);
  const printer = new TurnPrinter({ client, flags, look: lookOf(process.stdout, flags.color) });
  if (flags.format) await printer.startExport(flags.format);
  const stream = client.stream(
    { request: { ...localWording(), everyHit: flags.all, ...request } },
    {
      onConnection: (connection) => narrator.connection(connection),
      async onEvents(events, json) {
        for (const event of events) if (event.type !== 'result') narrator.hear(event);
        await printer.add(events, json);
        narrator.showProgress();
      },
    },
  );
  const signal = cancelOnSignal(stream);
  try {
    await stream.read();
    signal.release();
    // A signal is how a follow is meant to end, so its export is kept.
    const abandoned = signal.exitCode && !printer.state.searches.some(({ query }) => query.follow);
    const exitCode = await (abandoned ? printer.discard() : printer.finish());
    process.exitCode = signal.exitCode ?? exitCode ?? EXIT.error;
    narrator.finish(process.exitCode === EXIT.hits || process.exitCode === EXIT.none);
    if (!flags.all && !flags.json && wasCutByDefault(printer.state))
      tell('Add --all to lift the default limits.', 'dim');
  } catch (error) {
    // Nobody will read the rest. If the gateway cannot be told, it abandons the turn by itself.
    if (!signal.cancelling && !(error instanceof FleetfindError)) await stream.cancel().catch(() => undefined);
    await printer.discard();
    if (!(error instanceof ClosedPipe)) narrator.finish(false);
    if (!signal.exitCode) throw error;
    process.exitCode = signal.exitCode;
  } finally {
    signal.release();
  }
}
