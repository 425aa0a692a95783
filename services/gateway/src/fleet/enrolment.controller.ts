import {
  enrolRequestSchema,
  FleetfindError,
  joinTokenRequestSchema,
  type Enrolment,
  type EnrolRequest,
  type JoinToken,
  type JoinTokenRequest,
} from '@fleetfind/contracts';
import { Body, Controller, Get, HttpCode, Post, Req } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { quote } from 'shlex';
import { GatewaySettings } from '../app/gateway-settings';
import { AuditTrail } from '../audit/audit-trail';
import type { Principal } from '../auth/principal';
import { Caller, Requires } from '../auth/route-access';
import { JoinTokens } from './join-tokens';
import { Membership } from './membership';

@Controller('api')
export class EnrolmentController {
  constructor(
    private readonly joinTokens: JoinTokens,
    private readonly membership: Membership,
    private readonly audit: AuditTrail,
    private readonly settings: GatewaySettings,
  ) {}

  @Post('join-tokens')
  @HttpCode(200)
  @Requires('admin')
  @ApiOperation({ summary: 'Makes a token with which hosts can enrol, and the line to paste on them' })
  async createJoinToken(
    @Caller() caller: Principal,
    @Req() request: FastifyRequest,
    @Body({ schema: joinTokenRequestSchema.default({}) }) terms: JoinTokenRequest,
  ): Promise<JoinToken> {
    const { token, expiresAt } = await this.joinTokens.create(terms);
    await this.audit.record(caller.name, 'join-token.create', { ...terms, expiresAt });
    const url = this.settings.publicUrl ?? `${request.protocol}://${request.host}`;
    return { token, expiresAt, command: `FLEETFIND_JOIN_TOKEN=${token} fleetfind agent --join ${quote(url)}` };
  }

  @Post('enrol')
  @HttpCode(200)
  @Requires('public')
  @ApiOperation({ summary: 'Trades a join token for a Redis user. Called by agents' })
  enrol(@Body({ schema: enrolRequestSchema }) request: EnrolRequest): Promise<Enrolment> {
    return this.membership.enrol(request);
  }

  @Get('enrol/ca')
  @Requires('public')
  @ApiOperation({ summary: 'The CA certificate that join tokens pin' })
  certificateAuthority(): { ca: string } {
    if (!this.settings.ca)
      throw new FleetfindError(
        404,
        'no-ca',
        'This gateway has no CA of its own, so the join token is for another one.',
      );
    return { ca: this.settings.ca };
  }
}
