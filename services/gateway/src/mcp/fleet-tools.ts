import { filterHosts, FleetfindError, type Query } from '@fleetfind/contracts';
import {
  toFileResult,
  toHostsResult,
  toSearchResult,
  type ListHostsInput,
  type ReadFileInput,
} from '@fleetfind/intent';
import { Injectable } from '@nestjs/common';
import type { Principal } from '../auth/principal';
import { HostFiles } from '../files/host-files';
import { Fleet } from '../fleet/fleet';
import { TurnAccess } from '../turns/turn-access';
import { TurnStarter } from '../turns/turn-starter';
import { SearchCollector } from './search-collector';

/** About 24 kB of JSON. */
const RESULT_TOKENS = 8_000;

/** The tools' work, through the same turns and file jobs as the HTTP API, and so under the same rights and audit. */
@Injectable()
export class FleetTools {
  constructor(
    private readonly starter: TurnStarter,
    private readonly turns: TurnAccess,
    private readonly fleet: Fleet,
    private readonly files: HostFiles,
  ) {}

  async searchFiles(caller: Principal, query: Query, signal: AbortSignal): Promise<object> {
    if (query.follow) {
      const remedy = 'Search with content.since, such as "5m", instead.';
      throw new FleetfindError(400, 'bad-request', `follow needs a stream, and a tool gives one result. ${remedy}`);
    }
    const record = await this.starter.start(caller, { query, locale: 'en' });
    const findings = new SearchCollector();
    try {
      for await (const events of this.turns.events(record, signal)) events.forEach((event) => findings.add(event));
    } catch (error) {
      await this.turns.cancel(caller, record.turnId);
      throw error;
    }
    const [failure] = findings.errors;
    if (findings.failed && failure) throw new FleetfindError(400, failure.code, failure.message);
    return toSearchResult(findings, RESULT_TOKENS, true);
  }

  async listHosts(caller: Principal, { hosts }: ListHostsInput): Promise<object> {
    return toHostsResult(filterHosts(await this.fleet.list(caller), hosts), RESULT_TOKENS);
  }

  async readFile(caller: Principal, { lines, ...file }: ReadFileInput, signal: AbortSignal): Promise<object> {
    const preview = await this.files.preview(caller, { ...file, before: 0, after: lines - 1 }, signal);
    return toFileResult(preview, RESULT_TOKENS);
  }
}
