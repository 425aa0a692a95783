import { planRequestSchema, type ModelList, type PlanRequest, type PlanResponse } from '@fleetfind/contracts';
import { Body, Controller, Get, HttpCode, Post, Res } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Principal } from '../auth/principal';
import { Caller, Requires } from '../auth/route-access';
import { Interpreter } from './interpreter';
import { Models } from './models';

@Controller('api')
export class AssistantController {
  constructor(
    private readonly interpreter: Interpreter,
    private readonly models: Models,
  ) {}

  @Post('plan')
  @HttpCode(200)
  @Requires('viewer')
  @ApiOperation({ summary: 'Gives the query that a message stands for, without searching' })
  plan(
    @Caller() caller: Principal,
    @Body({ schema: planRequestSchema }) request: PlanRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<PlanResponse> {
    const gone = new AbortController();
    reply.raw.once('close', () => gone.abort());
    return this.interpreter.plan(caller, request, gone.signal);
  }

  @Get('models')
  @Requires('viewer')
  @ApiOperation({ summary: 'Lists the configured models; the first is the default' })
  list(): ModelList {
    return { models: this.models.names };
  }
}
