import {
  passwordChangeSchema,
  signInSchema,
  type Me,
  type PasswordChange,
  type SignIn,
  type SignInLink,
  type SignInMethods,
} from '@fleetfind/contracts';
import { Body, Controller, Get, HttpCode, Post, Res } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { BrowserRequests } from './browser-requests';
import { OidcProvider } from './oidc-provider';
import { OidcSignIn } from './oidc-sign-in';
import { grantOf, type Principal } from './principal';
import { Caller, Requires } from './route-access';
import { Sessions } from './sessions';
import { Users } from './users';

@Controller('api')
export class SignInController {
  constructor(
    private readonly sessions: Sessions,
    private readonly users: Users,
    private readonly provider: OidcProvider,
    private readonly oidc: OidcSignIn,
    private readonly browser: BrowserRequests,
  ) {}

  @Get('sign-in')
  @Requires('public')
  @ApiOperation({ summary: 'Tells whether an OIDC provider is set up' })
  methods(): SignInMethods {
    return { oidc: this.provider.isSetUp };
  }

  @Post('sign-in')
  @HttpCode(200)
  @Requires('public')
  @ApiOperation({ summary: "Sets the console's cookie, given a password, a token or a sign-in link's code" })
  signIn(@Body({ schema: signInSchema }) body: SignIn, @Res({ passthrough: true }) reply: FastifyReply): Promise<Me> {
    this.browser.requireSameOrigin(reply.request);
    return this.sessions.signIn(body, reply);
  }

  @Get('sign-in/oidc')
  @Requires('public')
  @ApiOperation({ summary: 'Sends the browser to the OIDC provider' })
  async startOidc(@Res() reply: FastifyReply): Promise<void> {
    await reply.redirect(await this.oidc.start(reply), 303);
  }

  @Get('sign-in/oidc/callback')
  @Requires('public')
  @ApiOperation({ summary: 'Takes the browser back from the OIDC provider' })
  async finishOidc(@Res() reply: FastifyReply): Promise<void> {
    await reply.redirect(await this.oidc.finish(reply), 303);
  }

  @Post('sign-out')
  @HttpCode(204)
  @Requires('viewer')
  @ApiOperation({ summary: "Ends the console's session" })
  signOut(@Caller() caller: Principal, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    return this.sessions.close(caller, reply);
  }

  @Post('sign-in-links')
  @Requires('viewer')
  @ApiOperation({ summary: "Makes a code that opens the console with the calling token's rights, for an hour" })
  makeLink(@Caller() caller: Principal): Promise<SignInLink> {
    return this.sessions.makeLink(caller);
  }

  @Get('me')
  @Requires('viewer')
  @ApiOperation({ summary: "Gives the caller's name and rights" })
  me(@Caller() caller: Principal): Me {
    return { name: caller.name, ...grantOf(caller) };
  }

  @Post('me/password')
  @HttpCode(204)
  @Requires('viewer')
  @ApiOperation({ summary: "Changes the caller's password and ends their other sessions" })
  changePassword(
    @Caller() caller: Principal,
    @Body({ schema: passwordChangeSchema }) body: PasswordChange,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    return this.users.changeOwnPassword(caller, body, reply);
  }
}
