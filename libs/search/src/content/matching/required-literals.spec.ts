import { requiredLiterals } from './required-literals';

it.each<[string, string[] | undefined]>([
  ['timed? out', ['time']],
  ['^listen\\s+443', ['listen']],
  ['(error|fatal): .*db', ['error', 'fatal']],
  ['(?:error|fatal)?abc', ['abc']],
  ['(?P<name>abcd){2,}x', ['abcd']],
  ['abcd{0,3}', ['abc']],
  ['a\\.b\\d', ['a.b']],
  ['[abcdef)|]xyz', ['xyz']],
  ['[]abcdef]xyz', ['xyz']],
  ['\\x41\\p{Greek}\\u0041\\pLabc', ['abc']],
  ['\\<word\\>', ['word']],
  ['连.', ['连']],
  ['error|', undefined],
  ['error|\\d+', undefined],
  ['(?i)error', undefined],
  ['(?x)err or', undefined],
  ['[[:alpha:]abcdef]', undefined],
  ['abc)|(x', undefined],
])('%s needs one of %j', (pattern, literals) => expect(requiredLiterals(pattern)).toEqual(literals));
