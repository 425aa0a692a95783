export { summarise } from './summary/summarise';
export { turnNote } from './summary/voice';
export { languageOf } from './language';
export { planByRules } from './rules/plan-by-rules';
