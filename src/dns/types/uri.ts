import type { RecordType } from './definition.ts';
import { integer, trailingString } from './fields.ts';

/** RFC 7553. */
export const URI: RecordType = {
  name: 'URI',
  example: '10 1 "https://www.example.com/"',
  fields: [integer('priority', 2), integer('weight', 2), trailingString('target', 'URI')],
  refusesComment: (tokens) => tokens.at(-1)?.quoted === false,
  check([, , target], remarks) {
    if (target?.wire === '') remarks.refuse('the target is empty. Write a URI such as "https://www.example.com/"');
    else if (target && !/^[a-z][a-z\d+.-]*:/i.test(target.wire))
      remarks.warn('the target has no scheme, such as https:, so it is not a URI');
  },
};
