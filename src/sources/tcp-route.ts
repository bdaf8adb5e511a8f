import { routeKind } from './route.ts';

export const TCP_ROUTE = routeKind('TCPRoute', ['v1', 'v1alpha2'], ['TCP', 'TLS']);
