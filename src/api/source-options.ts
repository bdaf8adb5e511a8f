// The fields of a DNSZone that choose among its sources, and aim their names.
import { labelSelector } from './label-selector.ts';
import { object, optional, text, texts } from './schema.ts';

export const sourceFilter = object('Which objects of the kinds in sources count. One must meet all that is set.', {
  labelSelector: optional(labelSelector('The objects, by their labels.')),
  ingressClasses: optional(texts('An Ingress must have one of these classes.')),
  gatewayClasses: optional(texts('A Gateway, or the Gateway of a route, must have one of these classes.')),
  controller: optional(text("An object with external-dns's controller annotation must have this value in it.")),
});

export const sourceTarget = object('Where every derived name points, ahead of status and annotations.', {
  service: object('A Service, whose cluster addresses the names get.', {
    namespace: text('Its namespace.'),
    name: text('Its name.'),
  }),
});
