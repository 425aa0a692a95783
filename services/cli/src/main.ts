#!/usr/bin/env node
import { messageOf, VERSION } from '@fleetfind/contracts';
import { Command, CommanderError } from 'commander';
import { addAuditCommands } from './commands/audit-commands';
import { addFileCommands } from './commands/file-commands';
import { addFleetCommands } from './commands/fleet-commands';
import { addPeopleCommands } from './commands/people-commands';
import { addSavedCommands } from './commands/saved-commands';
import { addSearchCommands } from './commands/search-commands';
import { tidyEnvironment } from './environment';
import { EXIT } from './exit-codes';
import { addServiceCommands } from './services/service-commands';
import { ClosedPipe, quiet, say, tell } from './terminal/output';

const EPILOGUE = `
Examples:
  fleetfind up
  fleetfind ask "nginx logs changed in the last 3 days"
  fleetfind find /etc --name '*.conf' --content 'listen 443' --host 'web-*'

Environment:
  FLEETFIND_URL    the gateway (default: http://127.0.0.1:8080)
  FLEETFIND_TOKEN  an API token; with neither set, this machine's "fleetfind up" is used
  FLEETFIND_CA     a PEM file with the CA to trust

Exit status of a search, the first that applies:
  2 error or declined, 3 partial or truncated, 0 hits, 1 none`;

const program = new Command('fleetfind')
  .description('Ask in Chinese or English, and get the matching files from every host as they are found.')
  .version(VERSION)
  .enablePositionalOptions()
  .showHelpAfterError('(add --help to see what is accepted)')
  .addHelpText('after', EPILOGUE)
  .helpCommand(false)
  .configureOutput({ writeOut: (text) => quiet(process.stdout).write(text), writeErr: (text) => say(text) })
  .exitOverride();

addSearchCommands(program.commandsGroup('Searching:'));
addSavedCommands(program);
addFileCommands(program.commandsGroup('Files:'));
addFleetCommands(program.commandsGroup('The fleet:'));
addPeopleCommands(program.commandsGroup('People:'));
addAuditCommands(program);
addServiceCommands(program.commandsGroup('Running fleetfind:'));

tidyEnvironment(process.env);
try {
  await program.parseAsync();
} catch (error) {
  const harmless = error instanceof ClosedPipe || (error instanceof CommanderError && error.exitCode === 0);
  if (!harmless && !(error instanceof CommanderError)) tell(`fleetfind: ${messageOf(error)}`);
  process.exitCode = harmless ? 0 : EXIT.error;
}
