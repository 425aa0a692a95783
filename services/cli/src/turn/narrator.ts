import type { Connection } from '@fleetfind/client';
import type { HostEvent, TurnEvent } from '@fleetfind/contracts';
import type { OutputFlags } from '../flags/output-flags';
import { clearStatus, say, showStatus, tell } from '../terminal/output';

const DROPPED_OUT: HostEvent['state'][] = ['offline', 'refused', 'failed'];

function hostLine({ host, state, hits, elapsedMs, reason, skipped }: HostEvent): string {
  const skips = skipped.map((skip) => `; ${skip.count} ${skip.reason} (${skip.samples.join(', ')})`);
  return `${host}: ${state}, ${hits} hits, ${Math.round(elapsedMs)} ms${reason ? `; ${reason}` : ''}${skips.join('')}`;
}

/** Tells on stderr what a turn is doing, and in the end what it covered. */
export class Narrator {
  private summary = '';
  private status = '';
  private midLine = false;
  private following = false;

  constructor(private readonly flags: OutputFlags) {}

  hear(event: TurnEvent): void {
    const { quiet, json, coverage } = this.flags;
    if (event.type === 'tool_call') this.following = Boolean(event.args.follow);
    if (event.type === 'progress') this.status = event.status;
    else if (event.type === 'error') this.line(`fleetfind: ${event.message}`, 'red');
    else if (event.type === 'host' && coverage) this.line(hostLine(event));
    else if (event.type === 'host' && this.following && DROPPED_OUT.includes(event.state)) {
      // The summary may be an hour away, and silence would pass for a quiet log.
      this.line(`Not following ${event.host}: ${event.reason ?? event.state}`, 'yellow');
    } else if (event.type === 'tool_call' && event.planner !== 'user' && !quiet && !json) {
      this.line(`query: ${JSON.stringify(event.args)}`, 'dim');
    } else if (event.type === 'delta' && !json) {
      if (event.source === 'opening') this.status = event.content.trim();
      else if (event.source === 'summary' || quiet) this.summary += event.content;
      else {
        say(event.content);
        this.midLine = !event.content.endsWith('\n');
      }
    }
  }

  showProgress(): void {
    if (this.status && !this.flags.quiet && !this.midLine) showStatus(this.status);
  }

  connection(connection: Connection): void {
    if (this.flags.quiet) return;
    if (connection.state === 'restored') this.line('Connection restored.', 'dim');
    if (connection.state === 'retrying') {
      this.line(`Connection lost; trying again (${connection.attempt} of ${connection.attempts}).`, 'yellow');
    }
  }

  /** The summary comes last, after whatever was held back to be sorted. */
  finish(whole: boolean): void {
    clearStatus();
    const summary = this.summary.trim();
    if (summary && !(whole && this.flags.quiet)) this.line(summary, whole ? undefined : 'yellow');
    if (this.midLine) say('\n');
  }

  private line(...line: Parameters<typeof tell>): void {
    if (this.midLine) say('\n');
    this.midLine = false;
    tell(...line);
  }
}
