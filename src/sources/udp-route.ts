import { routeKind } from './route.ts';

export const UDP_ROUTE = routeKind('UDPRoute', ['v1', 'v1alpha2'], ['UDP']);
