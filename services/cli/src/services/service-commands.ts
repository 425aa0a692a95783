import { InvalidArgumentError, Option, type Command } from 'commander';
import { collect, label, LOG_LEVELS } from '../flags/values';

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

function withOptions(command: Command, ...options: Option[]): Command {
  return options.reduce((sofar, option) => sofar.addOption(option), command);
}

function logLevel(): Option {
  return new Option('--log-level <level>', 'least level logged').choices(LOG_LEVELS).env('FLEETFIND_LOG_LEVEL');
}

function tlsOptions(): Option[] {
  return [
    new Option('--tls-cert <file>', 'certificate chain (PEM) for HTTPS').env('FLEETFIND_TLS_CERT'),
    new Option('--tls-key <file>', 'its private key (PEM)').env('FLEETFIND_TLS_KEY'),
    new Option('--tls-ca <file>', 'the private CA (PEM) behind it, which join tokens pin').env('FLEETFIND_TLS_CA'),
  ];
}

function serverOptions(): Option[] {
  return [
    new Option('--port <port>', 'port to serve on; 0 takes any').argParser(port).default(8080).env('FLEETFIND_PORT'),
    new Option('--listen <address>', 'address to serve on').default('127.0.0.1').env('FLEETFIND_LISTEN'),
    new Option('--public-url <url>', 'the gateway as people and hosts reach it').env('FLEETFIND_PUBLIC_URL'),
    ...tlsOptions(),
    new Option('--allow-plain-redis', 'let hosts reach FLEETFIND_REDIS_URL unencrypted, on a network that you trust'),
    logLevel(),
  ];
}

function dataDir(): Option {
  return new Option('--data-dir <dir>', 'where data and credentials are kept').env('FLEETFIND_DATA_DIR');
}

function hostOptions(): Option[] {
  return [
    new Option('--config <file>', "the agent's configuration file (YAML)").env('FLEETFIND_CONFIG'),
    dataDir(),
    new Option('--name <name>', "this host's name in the fleet (default: its host name)"),
    new Option('--root <dir>', 'a directory that may be searched; repeat for more').argParser(collect),
    new Option('--label <key=value>', 'a label to enrol with; repeat for more').argParser(label),
    new Option('--concurrency <n>', 'searches to run at once, until an admin changes it'),
  ];
}

function join(): Option {
  return new Option('--join <url>', 'the gateway to enrol at, with the token in FLEETFIND_JOIN_TOKEN');
}

/** Every command loads this file, so each service's code is loaded only when it is asked for. */
export function addServiceCommands(program: Command): void {
  withOptions(program.command('up'), ...serverOptions(), ...hostOptions())
    .description('Run Redis, a gateway with the console, and an agent for this machine')
    .addOption(new Option('--redis-port <port>', 'port of the private Redis (default: the last one)').argParser(port))
    .option('--no-agent', 'do not make this machine searchable')
    .action(async (flags) => (await import('./up')).runUp(flags));

  withOptions(program.command('gateway'), ...serverOptions())
    .description('Run one gateway on FLEETFIND_REDIS_URL')
    .option('--behind-proxy', 'serve a proxy that ends TLS, and believe its X-Forwarded-* headers')
    .action(async (flags) => (await import('./gateway')).runGateway(flags));

  withOptions(program.command('agent'), join(), ...hostOptions(), logLevel())
    .description('Make this host searchable')
    .addOption(new Option('--enrol-only', 'enrol, keep the credentials and exit').conflicts('root'))
    .action(async (flags) => (await import('./agent')).runAgent(flags));

  withOptions(program.command('doctor'), join(), ...hostOptions(), ...tlsOptions())
    .description('Tell why this host or a gateway does not work')
    .action(async (flags) => (await import('./doctor')).runDoctor(flags));

  withOptions(program.command('backup'), dataDir())
    .description('Copy the data directory of `up`, running or not; `up` can start on the copy')
    .argument('<dir>', 'the folder that gets the dated copy')
    .action(async (dir, flags) => (await import('./backup')).runBackup(dir, flags));

  program
    .command('certificate')
    .description('Make a private CA, once, and a certificate from it for a gateway, a proxy or Redis')
    .argument('<dir>', 'gets ca.crt, ca.key, server.crt and server.key')
    .argument('<names...>', 'the host names and IP addresses that it must be good for')
    .action(async (dir, names) => (await import('./private-ca')).runCertificate(dir, names));
}
