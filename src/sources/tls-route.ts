import { routeKind } from './route.ts';

export const TLS_ROUTE = routeKind('TLSRoute', ['v1', 'v1alpha3', 'v1alpha2'], ['TLS']);
