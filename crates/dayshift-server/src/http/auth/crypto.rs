//! ring, which TLS already brings, as the cryptography of `jsonwebtoken`. It only verifies, and it
//! knows no algorithm with a shared secret.

use jsonwebtoken::crypto::{CryptoProvider, JwtVerifier, KeyUtils};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::signature::{self, Verifier};
use jsonwebtoken::{Algorithm, DecodingKey, DecodingKeyKind};
use ring::signature::{self as scheme, RsaPublicKeyComponents, UnparsedPublicKey};

static PROVIDER: CryptoProvider = CryptoProvider {
    signer_factory: |_, _| Err(ErrorKind::UnsupportedAlgorithm.into()),
    verifier_factory: |algorithm, key| {
        Ok(Box::new(RingVerifier { algorithm: *algorithm, key: key.clone() }))
    },
    key_utils: KeyUtils::new_unimplemented(),
};

/// Makes this the process's provider, unless it has one.
pub(super) fn install() {
    let _ = PROVIDER.install_default();
}

struct RingVerifier {
    algorithm: Algorithm,
    key: DecodingKey,
}

impl JwtVerifier for RingVerifier {
    fn algorithm(&self) -> Algorithm {
        self.algorithm
    }
}

impl Verifier<Vec<u8>> for RingVerifier {
    fn verify(&self, message: &[u8], signed: &Vec<u8>) -> Result<(), signature::Error> {
        let verified = match self.key.kind() {
            DecodingKeyKind::RsaModulusExponent { n, e } => {
                let padding = padding(self.algorithm).ok_or_else(signature::Error::new)?;
                // Some providers write the modulus with a sign byte, which ring refuses.
                let n = n.strip_prefix(&[0]).unwrap_or(n);
                RsaPublicKeyComponents { n, e: e.as_slice() }.verify(padding, message, signed)
            }
            DecodingKeyKind::SecretOrDer(point) => {
                let curve = curve(self.algorithm).ok_or_else(signature::Error::new)?;
                UnparsedPublicKey::new(curve, point).verify(message, signed)
            }
        };
        verified.map_err(|_| signature::Error::new())
    }
}

fn padding(algorithm: Algorithm) -> Option<&'static scheme::RsaParameters> {
    Some(match algorithm {
        Algorithm::RS256 => &scheme::RSA_PKCS1_2048_8192_SHA256,
        Algorithm::RS384 => &scheme::RSA_PKCS1_2048_8192_SHA384,
        Algorithm::RS512 => &scheme::RSA_PKCS1_2048_8192_SHA512,
        Algorithm::PS256 => &scheme::RSA_PSS_2048_8192_SHA256,
        Algorithm::PS384 => &scheme::RSA_PSS_2048_8192_SHA384,
        Algorithm::PS512 => &scheme::RSA_PSS_2048_8192_SHA512,
        _ => return None,
    })
}

fn curve(algorithm: Algorithm) -> Option<&'static dyn scheme::VerificationAlgorithm> {
    match algorithm {
        Algorithm::ES256 => Some(&scheme::ECDSA_P256_SHA256_FIXED),
        Algorithm::ES384 => Some(&scheme::ECDSA_P384_SHA384_FIXED),
        Algorithm::EdDSA => Some(&scheme::ED25519),
        _ => None,
    }
}
