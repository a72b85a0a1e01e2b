//! Trusting certificates that the user names, in place of the system's.
//!
//! rustls takes such a certificate as an authority, and refuses an authority's own certificate from
//! a server. But that is what `openssl req -x509` makes. ureq has no setting for another verifier,
//! so these connections are wrapped in TLS here.

use std::io::{Read, Write};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, Error, RootCertStore,
    SignatureScheme, StreamOwned,
};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, LazyBuffers, NextTimeout, Transport, TransportAdapter,
};

use crate::SettingError;

pub(super) fn provider() -> Arc<CryptoProvider> {
    // It lacks post-quantum keys, but runs on every CPU and compiles in a few seconds.
    #[allow(deprecated)]
    Arc::new(rustls::crypto::ring::default_provider())
}

/// What is wrong with a server's certificate, and what to do about it.
pub(super) fn explain(error: &CertificateError) -> String {
    use CertificateError::*;
    match error {
        Expired | ExpiredContext { .. } => "it has expired; ask the server's owner to renew it",
        NotValidYet | NotValidYetContext { .. } => {
            "it is not valid yet; check this computer's clock"
        }
        NotValidForName | NotValidForNameContext { .. } => {
            "it was made for another name than the one in the server's address"
        }
        Revoked => "it has been revoked",
        _ => {
            "no trusted authority has signed it. If it is self-signed or home-made, get its PEM \
             file from the server's owner, and name that file in the config's `certificate` \
             setting or with --certificate"
        }
    }
    .to_owned()
}

#[derive(Debug)]
struct Verifier {
    named: Vec<CertificateDer<'static>>,
    as_authorities: Arc<WebPkiServerVerifier>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        use CertificateError::*;
        match self.as_authorities.verify_server_cert(shown, chain, name, ocsp, now) {
            // The dates are checked before any of these can come up.
            Err(Error::InvalidCertificate(
                UnknownIssuer | Other(_) | NotValidForNameContext { .. },
            )) if self.named.contains(shown) => {}
            verdict => return verdict,
        }
        match verify_server_name(&ParsedCertificate::try_from(shown)?, name) {
            // One with only a common name lists no host. It is the very one that the user named.
            Err(Error::InvalidCertificate(NotValidForNameContext { presented, .. }))
                if presented.is_empty() => {}
            verdict => verdict?,
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.as_authorities.verify_tls12_signature(message, shown, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.as_authorities.verify_tls13_signature(message, shown, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.as_authorities.supported_verify_schemes()
    }
}

/// Connects to a server whose certificate is one of a PEM file's, or is signed by one of them.
#[derive(Clone, Debug)]
pub(super) struct TlsConnector(Arc<ClientConfig>);

impl TlsConnector {
    pub fn new(pem: &[u8]) -> Result<Self, SettingError> {
        // Editors add a byte-order mark, and text pasted from a message may be indented.
        let text = tempi_files::text::decode(pem).unwrap_or_else(|_| String::from_utf8_lossy(pem));
        let text = text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
        let named: Vec<_> = CertificateDer::pem_slice_iter(text.as_bytes()).flatten().collect();
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(named.iter().cloned());
        let as_authorities = WebPkiServerVerifier::builder_with_provider(roots.into(), provider())
            .build()
            .map_err(|_| SettingError::new("the file holds no certificate in PEM form"))?;
        let config = ClientConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .expect("ring has the default versions")
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier { named, as_authorities }));
        Ok(Self(Arc::new(config.with_no_client_auth())))
    }
}

impl<In: Transport> Connector<In> for TlsConnector {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        plain: Option<In>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        let plain = match plain {
            Some(plain) if details.needs_tls() && !plain.is_tls() => plain.boxed(),
            other => return Ok(other.map(Transport::boxed)),
        };
        let host = details.uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let name = host.to_owned().try_into().map_err(|_| ureq::Error::HostNotFound)?;
        let mut tls = ClientConnection::new(self.0.clone(), name)?;
        let mut socket = TransportAdapter::new(plain, details.current_time.clone());
        socket.set_timeout(details.timeout);
        tls.complete_io(&mut socket)?;
        let sizes = details.config;
        let buffers = LazyBuffers::new(sizes.input_buffer_size(), sizes.output_buffer_size());
        Ok(Some(Box::new(TlsStream { stream: StreamOwned::new(tls, socket), buffers })))
    }
}

struct TlsStream {
    stream: StreamOwned<ClientConnection, TransportAdapter>,
    buffers: LazyBuffers,
}

impl Transport for TlsStream {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, bytes: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        Ok(self.stream.write_all(&self.buffers.output()[..bytes])?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        let bytes = self.stream.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(bytes);
        Ok(bytes > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.sock.get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        true
    }
}

impl std::fmt::Debug for TlsStream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TlsStream").finish_non_exhaustive()
    }
}
