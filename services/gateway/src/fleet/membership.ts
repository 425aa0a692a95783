import { HostJobs, HostKeys, HostUsers } from '@fleetfind/bus/gateway';
import { FleetfindError, type Enrolment, type EnrolRequest, type HostChange } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { GatewaySettings } from '../app/gateway-settings';
import { AuditTrail } from '../audit/audit-trail';
import { unknownHost } from './fleet';
import { HostRegistry, type HostRecord } from './host-registry';
import { badJoinToken, JoinTokens } from './join-tokens';

/** Hosts joining, changing and leaving. */
@Injectable()
export class Membership {
  constructor(
    private readonly registry: HostRegistry,
    private readonly joinTokens: JoinTokens,
    private readonly users: HostUsers,
    private readonly jobs: HostJobs,
    private readonly audit: AuditTrail,
    private readonly settings: GatewaySettings,
  ) {}

  async enrol(request: EnrolRequest): Promise<Enrolment> {
    const known = await this.registry.find(request.name);
    const host = known?.passwordSha256 === request.passwordSha256 ? known : await this.admit(request, known);
    if (host.disabled) throw new FleetfindError(403, 'host-disabled', host.disabled);
    const redisUrl = new URL(this.settings.agentRedisUrl ?? this.settings.redisUrl);
    [redisUrl.username, redisUrl.password, redisUrl.search] = ['', '', ''];
    const { redisCa } = this.settings;
    return {
      hostId: host.id,
      name: host.name,
      redisUrl: redisUrl.href,
      redisUser: new HostKeys(host.id).user,
      redisCa,
    };
  }

  async change(actor: string, name: string, change: HostChange): Promise<HostRecord> {
    const host = await this.registry.update(name, (current) => {
      if (!current) throw unknownHost(name);
      return { ...current, ...change };
    });
    if (change.concurrency) await this.jobs.setConcurrency(host.id, change.concurrency);
    await this.audit.record(actor, 'host.change', { host: host.name, ...change });
    return host;
  }

  async revoke(actor: string, host: HostRecord): Promise<void> {
    await this.registry.update(host.name, (current) => (current?.id === host.id ? undefined : current));
    await this.cutOff(host);
    await this.audit.record(actor, 'host.revoke', { host: host.name });
  }

  async disable(host: HostRecord, reason: string): Promise<void> {
    await this.registry.update(host.name, (current) =>
      current?.id === host.id ? { ...current, disabled: reason } : current,
    );
    await this.cutOff(host);
    await this.audit.record('fleetfind', 'host.disable', { host: host.name, reason });
  }

  private async cutOff(host: HostRecord): Promise<void> {
    await this.jobs.forget(host.id);
    await this.users.revoke(host.id);
  }

  private async admit(
    { token, name, passwordSha256, labels }: EnrolRequest,
    namesake: HostRecord | undefined,
  ): Promise<HostRecord> {
    if (!token) throw badJoinToken();
    const nameInUse = new FleetfindError(
      409,
      'name-in-use',
      `A host named "${name}" exists. Choose another --name, or have an admin revoke that host.`,
    );
    // The token comes first, so that a stranger cannot learn which names exist.
    await this.joinTokens.check(token);
    if (namesake) throw nameInUse;
    const tokenLabels = await this.joinTokens.use(token, passwordSha256);
    const enrolledAt = new Date().toISOString();
    const fresh = {
      id: randomBytes(8).toString('hex'),
      name,
      labels: { ...labels, ...tokenLabels },
      passwordSha256,
      enrolledAt,
    };
    const host = await this.registry.update(name, (current) => current ?? fresh);
    if (host.passwordSha256 !== passwordSha256) throw nameInUse;
    await this.users.grant(host.id, passwordSha256);
    await this.audit.record(host.name, 'host.enrol', { host: host.name, labels: host.labels });
    return host;
  }
}
