import { selectHosts, type ErrorBody, type Query, type SearchReport } from '@fleetfind/contracts';
import { z } from 'zod';
import { hit, hostEnd, report } from '../summary/sample-reports';
import { ChatClient } from './chat-client';
import { modelEnvShape, toModelSettings } from './model-settings';
import type { ModelTask } from './model-task';

const HOSTS = [{ name: 'web-01', labels: { role: 'web' }, roots: ['/var/log'], online: true }];

export function clientFor(env: Record<string, string>): ChatClient {
  return new ChatClient(toModelSettings(z.object(modelEnvShape).parse(env)));
}

/** For specs: a task that notes what the model does with it. */
export class SampleTask implements ModelTask {
  model = 'scripted';
  message = 'dig up the logs';
  language: ModelTask['language'] = 'en';
  context: ModelTask['context'] = { now: Date.UTC(2026, 4, 1, 20), timeZone: 'Asia/Shanghai', hosts: HOSTS };
  earlier: ModelTask['earlier'] = [];
  mayReadContents = true;
  found: SearchReport = report({
    hosts: [hostEnd('web-01', { hits: 1 })],
    sample: [hit('web-01', '/var/log/a.log', { matches: [{ line: 1, text: 'private line', ranges: [] }] })],
  });
  said = '';
  readonly queries: Query[] = [];
  readonly errors: ErrorBody[] = [];
  readonly stop = new AbortController();
  readonly signal = this.stop.signal;

  constructor(fields: Partial<SampleTask> = {}) {
    Object.assign(this, fields);
  }

  async search(query: Query): Promise<SearchReport> {
    selectHosts(this.context.hosts, query.hosts);
    this.queries.push(query);
    return { ...this.found, query };
  }

  async listHosts(): Promise<typeof HOSTS> {
    return HOSTS;
  }

  say(text: string): void {
    this.said += text;
  }

  reportError(error: ErrorBody): void {
    this.errors.push(error);
  }
}
