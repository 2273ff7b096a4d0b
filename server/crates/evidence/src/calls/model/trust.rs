//! Whose certificates a model's endpoint may show.

use std::sync::{Arc, LazyLock};

use ureq::tls::{Certificate, TlsConfig};

/// The system's authorities, or those of `SSL_CERT_FILE` and `SSL_CERT_DIR`. Mozilla's are added, since a slim
/// container has none.
pub(super) static TLS: LazyLock<TlsConfig> = LazyLock::new(|| {
    let system = rustls_native_certs::load_native_certs().certs;
    let all = system.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    let roots = all.map(|root| Certificate::from_der(root).to_owned());

    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds far faster than aws-lc")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(roots.into()).build()
});

/// What to tell the user, if the endpoint's certificate was refused.
pub(super) fn refusal(error: &ureq::Error) -> Option<String> {
    let cause = match error {
        ureq::Error::Rustls(cause) => cause,
        ureq::Error::Io(error) => error.get_ref()?.downcast_ref()?,
        _ => return None,
    };

    match cause {
        rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer) => Some(
            "its certificate is from an unknown authority; add that to the system's, or name its file in SSL_CERT_FILE"
                .into(),
        ),
        rustls::Error::InvalidCertificate(_) => Some(cause.to_string()),
        _ => None,
    }
}
