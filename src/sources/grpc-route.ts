import { routeKind } from './route.ts';

export const GRPC_ROUTE = routeKind('GRPCRoute', ['v1', 'v1alpha2'], ['HTTP', 'HTTPS']);
