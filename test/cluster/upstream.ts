// A real DNS server outside the cluster, which holds the public version of a domain.
import { Server } from '../unit/coredns/server.ts';

export async function startUpstream(domain: string, records: string[], atEnd?): Promise<Server & { address: string }> {
  const server = new Server(atEnd);
  const lines = ['@ SOA ns.public.test. admin.public.test. 4000000000 60 60 60 1', '@ NS ns.public.test.', ...records];
  server.write('db', `$ORIGIN ${domain}.\n$TTL 1\n${lines.join('\n')}\n`);
  if (!(await server.start(`.:${server.port} {\n bind ${server.host}\n file ${server.dir}/db ${domain}\n}\n`)))
    throw new Error(server.output);
  return Object.assign(server, { address: `${server.host}:${server.port}` });
}
