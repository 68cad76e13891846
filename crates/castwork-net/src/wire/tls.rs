//! Who a host is: an Ed25519 key, shown bare (RFC 7250) and compared with the invite's.

use crate::invite::Key;
use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use ring::rand::SystemRandom;
use ring::signature::Ed25519KeyPair;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::server::AlwaysResolvesServerRawPublicKeys;
use rustls::sign::CertifiedKey;
use rustls::version::TLS13;
use rustls::{CertificateError, DigitallySignedStruct, Error, SignatureScheme};
use std::sync::Arc;

const ALPN: &[u8] = b"castwork";
const SUPPORTED: &str = "ring has Ed25519, TLS 1.3 and the cipher that QUIC starts with";

#[allow(deprecated, reason = "ring has no post-quantum exchange, which a match can do without")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// A key pair that lasts for one match.
pub(super) struct Identity {
    pub key: Key,
    signer: Arc<CertifiedKey>,
}

impl Identity {
    pub fn random() -> Self {
        let pair = Ed25519KeyPair::generate_pkcs8(&SystemRandom::new()).expect(SUPPORTED);
        let pair = PrivatePkcs8KeyDer::from(pair.as_ref());
        let signer = rustls::crypto::ring::sign::any_eddsa_type(&pair).expect(SUPPORTED);
        let public = signer.public_key().expect(SUPPORTED).to_vec();
        let key = *public.last_chunk().expect(SUPPORTED);
        Self { key, signer: Arc::new(CertifiedKey::new(vec![public.into()], signer)) }
    }

    pub fn server(&self) -> Arc<QuicServerConfig> {
        let keys = AlwaysResolvesServerRawPublicKeys::new(self.signer.clone());
        let mut config = rustls::ServerConfig::builder_with_provider(provider())
            .with_protocol_versions(&[&TLS13])
            .expect(SUPPORTED)
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(keys));
        (config.alpn_protocols, config.send_tls13_tickets) = (vec![ALPN.into()], 0);
        Arc::new(config.try_into().expect(SUPPORTED))
    }
}

/// With no key, as from a list of addresses, any host will do.
pub(super) fn client(host: Option<Key>) -> Arc<QuicClientConfig> {
    let mut config = rustls::ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])
        .expect(SUPPORTED)
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Pinned(host)))
        .with_no_client_auth();
    config.alpn_protocols = vec![ALPN.into()];
    Arc::new(config.try_into().expect(SUPPORTED))
}

/// The key in what a host showed, if that is an Ed25519 key and nothing more.
pub(super) fn key_in(shown: &[u8]) -> Option<Key> {
    /// The `SubjectPublicKeyInfo` of RFC 8410, up to the key.
    const PREFIX: [u8; 12] = [0x30, 42, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 3, 33, 0];
    shown.strip_prefix(&PREFIX)?.try_into().ok()
}

#[derive(Debug)]
struct Pinned(Option<Key>);

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match key_in(shown) {
            Some(key) if self.0.is_none_or(|pin| pin == key) => Ok(ServerCertVerified::assertion()),
            _ => Err(CertificateError::UnknownIssuer.into()),
        }
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = provider().signature_verification_algorithms;
        verify_tls13_signature_with_raw_key(message, &shown[..].into(), signature, &algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }

    fn requires_raw_public_keys(&self) -> bool {
        true
    }
}
