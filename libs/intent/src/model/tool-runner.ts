import { describeIssues, filterHosts, FleetfindError, type Query, type SearchReport } from '@fleetfind/contracts';
import type { z } from 'zod';
import { printable } from '../summary/printable';
import { summarise } from '../summary/summarise';
import { modelError } from './model-errors';
import { MAX_SEARCHES, type ModelTask } from './model-task';
import { toHostsResult, toSearchResult } from './tool-results';
import { TOOLS } from './tools';

const FAULT_LENGTH = 400;

export interface Call {
  name: string;
  /** Undefined if it was not JSON. */
  input: unknown;
}

/** Models write null or an empty list for a field that they mean to leave out. */
function withoutBlanks(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const isBlank = (field: unknown): boolean => field === null || (Array.isArray(field) && !field.length);
  const fields = Object.entries(value).filter(([, field]) => !isBlank(field));
  return Object.fromEntries(fields.map(([name, field]) => [name, withoutBlanks(field)]));
}

function invalidCall(fault: string): FleetfindError {
  return modelError('model-invalid-call', `The model made an invalid call: ${printable(fault, FAULT_LENGTH)}`);
}

function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.infer<Schema> {
  if (input === undefined) throw invalidCall('its arguments are not JSON');
  const parsed = schema.safeParse(withoutBlanks(input));
  if (!parsed.success) throw invalidCall(describeIssues(parsed.error));
  return parsed.data;
}

/** Carries out a turn's calls, checked as a user's would be, within the turn's bounds. */
export class ToolRunner {
  private readonly searches = new Map<string, Promise<SearchReport>>();
  private fault?: FleetfindError;
  private repairOffered = false;
  private limitReported = false;

  constructor(
    private readonly task: ModelTask,
    private readonly sendLines: boolean,
  ) {}

  /** Whether the last round held a call that could not run. */
  get awaitsRepair(): boolean {
    return this.fault !== undefined;
  }

  /** Runs one reply's calls at once, and gives what the model is told of each. Throws on a second bad round. */
  async runRound(calls: readonly Call[], tokens: number): Promise<object[]> {
    const earlierFault = this.fault;
    const searchesBefore = this.searches.size;
    this.fault = undefined;
    const outcomes = await Promise.allSettled(calls.map((call) => this.run(call, tokens / calls.length)));
    const results = outcomes.map((outcome) =>
      outcome.status === 'fulfilled' ? outcome.value : this.refuse(outcome.reason),
    );
    if (this.repairOffered) this.throwIfUnrepaired();
    this.repairOffered ||= this.awaitsRepair;
    // Looking up hosts may be a step towards the repair, but is not yet one.
    if (this.searches.size === searchesBefore && searchesBefore === 0) this.fault ??= earlierFault;
    return results;
  }

  throwIfUnrepaired(): void {
    if (this.fault) throw this.fault;
  }

  private refuse(error: unknown): object {
    // Only a fault in the call is the model's to mend; an outage is not.
    const isMendable = error instanceof FleetfindError && (error.status < 500 || error.code === 'model-invalid-call');
    if (!isMendable) throw error;
    this.fault ??= error;
    return { error: error.message, next: 'Nothing was searched. Correct the call and make it again.' };
  }

  private async run({ name, input }: Call, tokens: number): Promise<object> {
    if (name === 'search_files') return this.search(validate(TOOLS.search_files.schema, input), tokens);
    if (name !== 'list_hosts') throw invalidCall(`there is no tool "${name}", only search_files and list_hosts`);
    const { hosts } = validate(TOOLS.list_hosts.schema, input ?? {});
    return toHostsResult(filterHosts(await this.task.listHosts(), hosts), tokens);
  }

  private async search(query: Query, tokens: number): Promise<object> {
    // Small models repeat a call; its hits must not be shown twice.
    const key = JSON.stringify(query);
    if (!this.searches.has(key) && this.searches.size >= MAX_SEARCHES) return this.overLimit();
    const running = this.searches.get(key) ?? this.task.search(query);
    this.searches.set(key, running);
    const report = await running.catch((error: unknown) => {
      this.searches.delete(key);
      throw error;
    });
    const summary = summarise([report], { language: 'en', timeZone: this.task.context.timeZone });
    return toSearchResult({ ...report, summary }, tokens, this.sendLines);
  }

  private overLimit(): object {
    const message = `The model asked for more than ${MAX_SEARCHES} searches; the rest were not run. Ask for them separately.`;
    if (!this.limitReported) this.task.reportError({ code: 'model-call-limit', message });
    this.limitReported = true;
    return { error: `Not run: a turn has at most ${MAX_SEARCHES} searches.`, next: 'Answer with what you have.' };
  }
}
