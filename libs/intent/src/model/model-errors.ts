import { FleetfindError, messageOf } from '@fleetfind/contracts';
import { APIConnectionError, APIError } from 'openai';
import { printable } from '../summary/printable';
import type { ModelSettings } from './model-settings';
import { refusesTools } from './providers';

const DETAIL_LENGTH = 300;

export function modelError(code: string, message: string, cause?: unknown): FleetfindError {
  return new FleetfindError(502, code, message, { cause });
}

export const TOOLS_REFUSED = 'model-no-tools';

export function toolsRefused(): FleetfindError {
  const remedy =
    'vLLM needs --enable-auto-tool-choice and --tool-call-parser; llama.cpp needs --jinja and a template with tools.';
  return modelError(TOOLS_REFUSED, `The model server does not take tools for this model. ${remedy}`);
}

export function replyCut(cause?: unknown): FleetfindError {
  return modelError(
    'model-cut',
    "The model's reply ended before it was finished. Ask again; if it recurs, check the model server's log, " +
      'and that OPENAI_BASE_URL names a streaming OpenAI-compatible API, which mostly ends in /v1.',
    cause,
  );
}

/** The server's own words go to every user, so the key is taken out of them. */
export function serverFailed(detail: string, { apiKey }: ModelSettings): FleetfindError {
  if (refusesTools(detail)) return toolsRefused();
  const safe = printable(apiKey ? detail.replaceAll(apiKey, '[key]') : detail, DETAIL_LENGTH);
  return modelError('model-failed', `The model server reported an error: ${safe}. Ask again, or check its log.`);
}

/** Turns whatever the SDK threw into an error that names the cause and the remedy. */
export function explainFailure(error: unknown, model: string, settings: ModelSettings): FleetfindError {
  if (error instanceof FleetfindError) return error;
  if (error instanceof APIConnectionError) {
    const message = 'The model server could not be reached. Check that it runs, and check OPENAI_BASE_URL.';
    return modelError('model-unreachable', message, error);
  }
  if (!(error instanceof APIError)) return replyCut(error);
  if (error.status === 401 || error.status === 403) {
    return modelError('model-key-refused', `The model server refused the key (${error.status}). Check OPENAI_API_KEY.`);
  }
  if (error.status === 404 && !refusesTools(error.message)) {
    const remedy = 'Check FLEETFIND_MODEL, and OPENAI_BASE_URL, which mostly ends in /v1.';
    return modelError('model-not-found', `The model server knows no model "${model}" at that address. ${remedy}`);
  }
  if (error.status === 429) {
    return modelError('model-busy', 'The model server is over its rate limit or quota. Wait, or check the account.');
  }
  return serverFailed(messageOf(error), settings);
}
