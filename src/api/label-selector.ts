import { Type } from '@sinclair/typebox';
import { choice, list, object, optional, text, texts } from './schema.ts';

export const labelSelector = (description: string) =>
  object(description, {
    matchLabels: optional(
      Type.Unsafe<Record<string, string>>({
        type: 'object',
        description: 'Labels that it must have.',
        additionalProperties: { type: 'string', description: 'The value of the label.' },
      }),
    ),
    matchExpressions: optional(
      list(
        'Conditions that its labels must meet.',
        object('One condition.', {
          key: text('The label.'),
          operator: choice('In, NotIn, Exists or DoesNotExist.', ['In', 'NotIn', 'Exists', 'DoesNotExist']),
          values: optional(texts('The values for In and NotIn.')),
        }),
      ),
    ),
  });
