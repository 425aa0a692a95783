import fastifyStatic from '@fastify/static';
import type { Connections } from '@fleetfind/bus/gateway';
import { describeIssues, FleetfindError, LIMITS } from '@fleetfind/contracts';
import { StandardSchemaValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Logger } from 'pino';
import type { z } from 'zod';
import { AppModule } from './app.module';
import { ApiDescription } from './openapi.controller';
import { ErrorFilter } from './error-filter';
import type { GatewaySettings } from './gateway-settings';
import { InfrastructureModule } from './infrastructure.module';

export async function createApp(
  settings: GatewaySettings,
  log: Logger,
  connections: Connections,
): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    ...(settings.tls && { https: settings.tls }),
    loggerInstance: log.child({}, { level: 'warn' }),
    bodyLimit: LIMITS.bodyBytes,
    // Open streams would hold up shutdown; their clients resume elsewhere.
    forceCloseConnections: true,
    trustProxy: (_address: string, hop: number) => Boolean(settings.behindProxy) && hop === 0,
    routerOptions: { maxParamLength: 2_000 },
  });
  const root = { module: AppModule, imports: [InfrastructureModule.using(settings, log, connections)] };
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, {
    logger: false,
    abortOnError: false,
    bodyParser: false,
  });
  adapter.getInstance().removeContentTypeParser('text/plain');
  app.useGlobalFilters(new ErrorFilter(log));
  app.useGlobalPipes(
    new StandardSchemaValidationPipe({
      transform: true,
      exceptionFactory: (issues) => new FleetfindError(400, 'bad-request', describeIssues({ issues } as z.ZodError)),
    }),
  );
  await app.register(fastifyStatic, { root: settings.webDir, preCompressed: true });
  app.get(ApiDescription).app = app;
  return app;
}
