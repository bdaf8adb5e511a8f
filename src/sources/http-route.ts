import { routeKind } from './gateway.ts';

export const HTTP_ROUTE = routeKind('HTTPRoute', 'v1', ['HTTP', 'HTTPS']);
