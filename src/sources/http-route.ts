import { routeKind } from './route.ts';

export const HTTP_ROUTE = routeKind('HTTPRoute', ['v1', 'v1beta1'], ['HTTP', 'HTTPS']);
