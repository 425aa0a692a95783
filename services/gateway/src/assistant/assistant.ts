import { FleetfindError, type Plan, type Planner, type SearchReport } from '@fleetfind/contracts';
import { askModel, summarise, turnNote, type ChatClient, type PlanningTask } from '@fleetfind/intent';
import { Injectable } from '@nestjs/common';
import { Log } from '../app/log';
import { Conversations } from '../conversations/conversations';
import { SavedSearches } from '../saved-searches/saved-searches';
import type { TurnRecord } from '../turns/turn-record';
import type { TurnSession, Verdict } from '../turns/turn-session';
import { Interpreter } from './interpreter';
import { Models } from './models';

const asRequested = (report: SearchReport, { request }: TurnRecord): SearchReport => ({
  ...report,
  everyHit: request.everyHit,
});

function summaryOf(reports: SearchReport[], record: TurnRecord): string {
  return summarise(
    reports.map((report) => asRequested(report, record)),
    record,
  );
}

/** Decides what a turn searches and says. */
@Injectable()
export class Assistant {
  constructor(
    private readonly interpreter: Interpreter,
    private readonly models: Models,
    private readonly conversations: Conversations,
    private readonly savedSearches: SavedSearches,
    private readonly log: Log,
  ) {}

  /** Gives no verdict for a turn that searched or was stopped. */
  async respond(session: TurnSession): Promise<Verdict | undefined> {
    const { record, inherited, signal } = session;
    if (inherited.searches || inherited.modelText || inherited.summary) return this.conclude(session);
    const { principal: caller, request, language, timeZone, startedAt: now } = record;
    const model = this.models.choose(request.model);
    if (request.message === undefined) return this.search(session, { query: request.query ?? {} }, 'user');

    const reading = await this.interpreter.read({
      caller,
      message: request.message,
      language,
      timeZone,
      now,
      model,
      signal,
      hosts: session.hosts(),
      earlier: this.conversations.before(record),
    });
    if (reading.query) return this.search(session, reading, 'rules');
    if (reading.handOver) return this.consultModel(session, reading.handOver, reading.reason);
    session.say(reading.reason, 'summary');
    return 'declined';
  }

  private async search(session: TurnSession, plan: Plan, planner: Planner): Promise<undefined> {
    const { record } = session;
    if (plan.action?.kind === 'save') {
      const { message } = record.request;
      const words = message ? { message, timeZone: record.timeZone } : undefined;
      await this.savedSearches.save(record.principal, plan.action.name, plan.query, words);
    }
    session.say(summaryOf([await session.search(plan, planner)], record), 'summary');
  }

  private async consultModel(
    session: TurnSession,
    { client, task }: { client: ChatClient; task: PlanningTask },
    rulesReason: string,
  ): Promise<Verdict | undefined> {
    const { record, signal } = session;
    let spoke = false;
    let failed = false;
    const close = (...paragraphs: (string | false)[]): void =>
      session.say((spoke ? '\n\n' : '') + paragraphs.filter(Boolean).join('\n\n'), 'summary');
    try {
      await askModel(client, {
        ...task,
        search: async (query) => asRequested(await session.search({ query }, 'model'), record),
        reportError: (error) => session.reportError(error),
        say: (text) => {
          spoke = true;
          session.say(text, 'model');
        },
      });
    } catch (error) {
      failed = true;
      if (!signal.aborted) this.reportFailure(session, error);
    }

    const reports = await session.reports();
    if (reports.length || signal.aborted) {
      const closing = reports.length ? summaryOf(reports, record) : turnNote('stopped', record.language);
      close(closing, failed && reports.length > 0 && turnNote('unfinished', record.language));
      return undefined;
    }
    const answered = spoke && !failed;
    close(answered ? turnNote('unsearched', record.language) : rulesReason);
    return answered ? 'answered' : failed ? 'failed' : 'declined';
  }

  private reportFailure(session: TurnSession, error: unknown): void {
    if (!(error instanceof FleetfindError)) throw error;
    const { code, message } = error;
    this.log.warn({ turnId: session.record.turnId, code }, 'The model did not finish a turn');
    session.reportError({ code, message });
  }

  /** After a takeover. The model is not asked again, since it would repeat text and searches that were shown. */
  private async conclude(session: TurnSession): Promise<Verdict | undefined> {
    const { record, inherited } = session;
    const reports = await session.reports();
    if (inherited.summary) return reports.length ? undefined : inherited.modelText ? 'answered' : 'declined';
    if (!reports.length) {
      throw new FleetfindError(503, 'interrupted', "The model's answer was cut by a gateway restart. Ask again.");
    }
    const byModel = reports.some(({ planner }) => planner === 'model');
    const note = byModel ? `\n\n${turnNote('unfinished', record.language)}` : '';
    session.say((inherited.modelText ? '\n\n' : '') + summaryOf(reports, record) + note, 'summary');
    return undefined;
  }
}
