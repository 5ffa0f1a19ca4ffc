//! TLS to PostgreSQL, with the meanings that libpq gives to `sslmode`.

use std::fmt::Display;
use std::sync::Arc;

use dayshift_api::{Error, Result};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;

/// Whose certificate is accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Trust {
    /// Anyone's: traffic is encrypted, but the server is not identified.
    Anyone,
    /// One that an authority in this file signed.
    Issuer(String),
    /// One for this host, that an authority in this file or else the system's signed.
    Host(Option<String>),
}

pub(super) fn connector(trust: &Trust) -> Result<MakeRustlsConnect> {
    let roots = match trust {
        Trust::Anyone => None,
        Trust::Issuer(file) | Trust::Host(Some(file)) => Some(store(read_roots(file)?)),
        Trust::Host(None) => Some(store(rustls_native_certs::load_native_certs().certs)),
    };
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange, but needs no long C build"
    )]
    let provider = crypto::ring::default_provider();
    let verifier = Verifier {
        roots,
        checks_host: matches!(trust, Trust::Host(_)),
        algorithms: provider.signature_verification_algorithms,
    };
    let mut config = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions of TLS")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    // `sslnegotiation=direct` needs this, and servers that are too old for it ignore it.
    config.alpn_protocols = vec![b"postgresql".to_vec()];
    Ok(MakeRustlsConnect::new(config))
}

fn read_roots(file: &str) -> Result<Vec<CertificateDer<'static>>> {
    let read = CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    match read {
        Ok(roots) if roots.is_empty() => Err(unreadable(file, "it holds no certificate")),
        read => read.map_err(|error| unreadable(file, error)),
    }
}

fn store(roots: Vec<CertificateDer<'static>>) -> RootCertStore {
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(roots);
    store
}

fn unreadable(file: &str, why: impl Display) -> Error {
    crate::error::unavailable(
        format!("The sslrootcert file {file} cannot be used: {why}"),
        "Give the PEM file of the authority that signed the server's certificate",
    )
}

#[derive(Debug)]
struct Verifier {
    roots: Option<RootCertStore>,
    checks_host: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Some(roots) = &self.roots {
            let parsed = ParsedCertificate::try_from(certificate)?;
            let all = self.algorithms.all;
            verify_server_cert_signed_by_trust_anchor(&parsed, roots, intermediates, now, all)?;
            if self.checks_host {
                verify_server_name(&parsed, host)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
