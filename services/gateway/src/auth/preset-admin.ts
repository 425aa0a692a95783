import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { GatewaySettings } from '../app/gateway-settings';
import { Log } from '../app/log';
import { AuditTrail } from '../audit/audit-trail';
import { PeopleStore } from './people-store';
import { newCredential, newPerson } from './person';

const NAME = 'admin';

/** Makes FLEETFIND_ADMIN_TOKEN a token of the user `admin`. A new value is also the way back in after a lock-out. */
@Injectable()
export class PresetAdmin implements OnApplicationBootstrap {
  constructor(
    private readonly settings: GatewaySettings,
    private readonly people: PeopleStore,
    private readonly audit: AuditTrail,
    private readonly log: Log,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const token = this.settings.adminToken?.trim();
    if (token) return this.preset(token);
    if (!(await this.people.count())) {
      this.log.warn('Nobody can sign in: there is no user yet. Set FLEETFIND_ADMIN_TOKEN and start again.');
    }
  }

  private async preset(token: string): Promise<void> {
    if (!/^[ -~]{16,1024}$/.test(token)) {
      throw new Error('FLEETFIND_ADMIN_TOKEN must have at least 16 characters, all ASCII. Try: openssl rand -hex 32');
    }
    const credential = { ...newCredential('token', token, { role: 'admin' }), preset: true };
    const admin = await this.people.change(NAME, async (existing) => {
      if (existing?.credentials.some(({ hash }) => hash === credential.hash)) return existing;
      if (await this.people.wasPresetRevoked(credential.hash)) {
        this.log.warn('FLEETFIND_ADMIN_TOKEN was revoked, and stays so. Remove it, or set a new value.');
        return existing;
      }
      const person = existing ?? newPerson(NAME);
      const others = person.credentials.filter(({ preset }) => !preset);
      return { ...person, grant: credential.grant, credentials: [...others, credential] };
    });
    if (admin?.credentials.some(({ id }) => id === credential.id)) {
      await this.audit.record(NAME, 'token.preset', { tokenId: credential.id });
    }
  }
}
