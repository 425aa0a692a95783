import { VERSION } from '@fleetfind/contracts';
import { Controller, Get, Injectable, type INestApplication } from '@nestjs/common';
import { ApiExcludeEndpoint, DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { Requires } from '../auth/route-access';

@Injectable()
export class ApiDescription {
  /** Set once the application exists, which is after its providers do. */
  app!: INestApplication;
  private cached?: OpenAPIObject;

  get document(): OpenAPIObject {
    const head = new DocumentBuilder()
      .setTitle('fleetfind')
      .setVersion(VERSION)
      .addBearerAuth()
      .addSecurityRequirements('bearer');
    return (this.cached ??= SwaggerModule.createDocument(this.app, head.build()));
  }
}

/** A route of our own, because those of SwaggerModule.setup pass no guard. */
@Controller()
export class OpenApiController {
  constructor(private readonly description: ApiDescription) {}

  @Get('api/openapi.json')
  @Requires('viewer')
  @ApiExcludeEndpoint()
  document(): OpenAPIObject {
    return this.description.document;
  }
}
