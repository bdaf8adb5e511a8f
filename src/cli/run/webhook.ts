import { mutator } from '../../admission/mutate.ts';
import { admissionServer } from '../../admission/server.ts';
import { validator } from '../../admission/validate.ts';
import { OwnCertificates } from '../../certs/own.ts';
import { SuppliedCertificates } from '../../certs/supplied.ts';
import { keepCertificate } from '../../certs/upkeep.ts';
import { pause } from '../../runtime/clock.ts';
import { aborted } from '../../runtime/shutdown.ts';
import { listen, type Process } from './role.ts';

/** A Service goes on sending to a pod for a moment after the pod is told to stop. */
const POD_SHUTDOWN_DELAY_SECONDS = 5;
const LAST_REQUESTS_MS = 3000;

export async function runWebhook(shared: Process): Promise<void> {
  const { flags, namespace, inPod, client, cache, log, metrics, checks, terminating, stopped } = shared;
  let hasCertificate = false;
  checks.push(() => (hasCertificate ? undefined : 'no serving certificate yet'));
  const server = admissionServer(
    { validate: validator(cache, client, stopped), mutate: mutator(cache.inventory) },
    log,
    metrics,
  );
  await listen(server, flags.port, '--port');

  const context = { client: client.with({ signal: stopped }), log, metrics, signal: stopped };
  const source = flags.tlsDir
    ? new SuppliedCertificates(flags.tlsDir, context)
    : new OwnCertificates(
        { namespace, caLifetimeMs: flags.caLifetime * 1000, certLifetimeMs: flags.certLifetime * 1000 },
        context,
      );
  void keepCertificate(source, context, ({ cert, key }) => {
    server.setSecureContext({ cert, key, minVersion: 'TLSv1.2' });
    hasCertificate = true;
  });

  await aborted(terminating);
  // Each answer now ends its connection, so that the API server moves to another replica before this one goes.
  server.prependListener('request', (_request, response) => response.setHeader('connection', 'close'));
  await pause(1000 * (flags.shutdownDelay ?? (inPod ? POD_SHUTDOWN_DELAY_SECONDS : 0)), stopped);
  await Promise.race([new Promise((resolve) => server.close(resolve)), pause(LAST_REQUESTS_MS, stopped)]);
  server.closeAllConnections();
}
