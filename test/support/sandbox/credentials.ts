// The control plane's keys and its users' kubeconfigs.
import { generateKeyPairSync } from 'node:crypto';
import { isIP } from 'node:net';
import forge from 'node-forge';

const PEM = {
  privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  publicKeyEncoding: { type: 'spki', format: 'pem' },
} as const;

/** Signs tokens. An elliptic key is made, and signs, far faster than an RSA one. */
export const signingKey = (): string =>
  generateKeyPairSync('ec', { namedCurve: 'P-256', ...PEM, privateKeyEncoding: { type: 'sec1', format: 'pem' } })
    .privateKey;

/** A serving certificate that is its own CA. */
export function selfSigned(
  hosts: string[],
  keyType: 'pkcs1' | 'pkcs8' = 'pkcs8',
): { certificate: string; key: string } {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', {
    modulusLength: 2048,
    ...PEM,
    privateKeyEncoding: { type: keyType, format: 'pem' },
  });
  const day = 86_400_000;
  const name = [{ name: 'commonName', value: 'zonewarden-sandbox' }];
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.publicKeyFromPem(publicKey);
  certificate.serialNumber = '01';
  certificate.validity.notBefore = new Date(Date.now() - day);
  certificate.validity.notAfter = new Date(Date.now() + 3650 * day);
  certificate.setSubject(name);
  certificate.setIssuer(name);
  certificate.setExtensions([
    { name: 'basicConstraints', cA: true },
    { name: 'keyUsage', keyCertSign: true, digitalSignature: true, keyEncipherment: true },
    {
      name: 'subjectAltName',
      altNames: hosts.map((host) => (isIP(host) ? { type: 7, ip: host } : { type: 2, value: host })),
    },
  ]);
  certificate.sign(forge.pki.privateKeyFromPem(privateKey), forge.md.sha256.create());
  return { certificate: forge.pki.certificateToPem(certificate), key: privateKey };
}

export const CONTEXT = 'sandbox';

export function kubeconfigText(cluster: object, user: object): string {
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: CONTEXT, cluster }],
    users: [{ name: CONTEXT, user }],
    contexts: [{ name: CONTEXT, context: { cluster: CONTEXT, user: CONTEXT, namespace: 'kube-system' } }],
    'current-context': CONTEXT,
  });
}
