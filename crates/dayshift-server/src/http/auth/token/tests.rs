use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ring::signature::{Ed25519KeyPair, KeyPair};
use serde_json::json;

use super::*;

const ISSUER: &str = "https://id.example";

fn pair(seed: u8) -> Ed25519KeyPair {
    Ed25519KeyPair::from_seed_unchecked(&[seed; 32]).unwrap()
}

/// `base` with `changes`, of which a null removes the field.
fn changed(mut base: Value, changes: &Value) -> Value {
    let fields = base.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    base
}

fn published(seed: u8, changes: Value) -> Option<Key> {
    let x = BASE64.encode(pair(seed).public_key());
    Key::from_jwk(&changed(
        json!({"kty": "OKP", "crv": "Ed25519", "kid": format!("k{seed}"), "x": x}),
        &changes,
    ))
}

fn keys() -> Vec<Key> {
    let declared = json!({"alg": "EdDSA", "use": "sig", "key_ops": ["verify"]});
    [published(1, declared), published(2, json!({})), published(3, json!({"alg": "ES256"}))]
        .map(Option::unwrap)
        .into()
}

fn in_seconds(seconds: i64) -> i64 {
    jiff::Timestamp::now().as_second() + seconds
}

fn signed(seed: u8, header: &Value, claims: &Value) -> String {
    let header = changed(json!({"alg": "EdDSA", "kid": format!("k{seed}"), "typ": "JWT"}), header);
    let claims =
        changed(json!({"iss": ISSUER, "aud": "api", "sub": "s1", "exp": in_seconds(600)}), claims);
    let message = [header, claims].map(|part| BASE64.encode(part.to_string())).join(".");
    format!("{message}.{}", BASE64.encode(pair(seed).sign(message.as_bytes())))
}

fn expected() -> Expected {
    Expected {
        issuers: vec![ISSUER.into()],
        audiences: vec!["api".into(), "app".into(), "https://work.example/mcp".into()],
        clients: vec!["app".into()],
    }
}

fn flaw(seed: u8, header: &Value, claims: &Value) -> Option<TokenError> {
    expected().access_token(&signed(seed, header, claims), &keys()).err()
}

#[test]
fn claims_must_be_whole_ours_and_current() {
    for (claims, expected) in [
        (json!({}), None),
        (json!({"aud": ["account", "api"], "nbf": in_seconds(2)}), None),
        (json!({"exp": in_seconds(600) as f64 + 0.5}), None),
        (json!({"iss": "https://id.example.other.example"}), Some(TokenError::Issuer)),
        (json!({"iss": [ISSUER]}), Some(TokenError::Issuer)),
        (json!({"iss": null}), Some(TokenError::Issuer)),
        (json!({"aud": "API"}), Some(TokenError::Audience)),
        (json!({"aud": "HTTPS://Work.Example/mcp"}), None),
        (json!({"aud": "https://work.example/MCP"}), Some(TokenError::Audience)),
        (json!({"aud": []}), Some(TokenError::Audience)),
        (json!({"aud": null}), Some(TokenError::Incomplete)),
        (json!({"sub": null}), Some(TokenError::Incomplete)),
        (json!({"sub": ""}), Some(TokenError::Incomplete)),
        (json!({"exp": null}), Some(TokenError::Incomplete)),
        (json!({"exp": -1}), Some(TokenError::Incomplete)),
        (json!({"exp": in_seconds(-7)}), Some(TokenError::Expired)),
        (json!({"nbf": in_seconds(300)}), Some(TokenError::Early)),
        (json!({"nbf": "soon"}), Some(TokenError::Malformed)),
        (json!({"cnf": {"jkt": "x"}}), Some(TokenError::Bound)),
        (json!({"groups": "g".repeat(MAX_BYTES)}), Some(TokenError::Malformed)),
    ] {
        assert_eq!(flaw(1, &json!({}), &claims), expected, "{claims}");
    }
}

#[test]
fn only_a_published_key_signs_and_only_with_its_own_algorithm() {
    for (seed, header, expected) in [
        (2, json!({}), None),
        (2, json!({"kid": null}), None),
        (9, json!({}), Some(TokenError::UnknownKey)),
        (9, json!({"kid": null}), Some(TokenError::UnknownKey)),
        (9, json!({"kid": "k1"}), Some(TokenError::Signature)),
        (3, json!({}), Some(TokenError::Signature)),
        (2, json!({"alg": "RS256"}), Some(TokenError::Signature)),
        (2, json!({"alg": "HS256"}), Some(TokenError::Algorithm)),
        (2, json!({"alg": "none"}), Some(TokenError::Malformed)),
        (2, json!({"crit": ["other"], "other": 1}), Some(TokenError::Malformed)),
    ] {
        assert_eq!(flaw(seed, &header, &json!({})), expected, "{seed} {header}");
    }
    for token in ["", "opaque", "..", "e30.e30.", "a.b.c.d.e"] {
        assert_eq!(expected().access_token(token, &keys()), Err(TokenError::Malformed), "{token}");
    }
}

#[test]
fn a_key_that_is_not_for_public_signatures_is_passed_over() {
    for changes in [
        json!({"use": "enc"}),
        json!({"key_ops": ["encrypt"]}),
        json!({"alg": "RSA-OAEP"}),
        json!({"kty": "oct", "k": "c2VjcmV0"}),
        json!({"x": "not base64!"}),
        json!({"kid": 7}),
    ] {
        assert!(published(1, changes.clone()).is_none(), "{changes}");
    }
    assert!(published(1, json!({"key_ops": []})).is_some());
}

#[test]
fn an_id_token_is_no_access_token() {
    for (kind, claims, grants_access) in [
        (json!("at+jwt"), json!({"aud": "app", "nonce": "n"}), true),
        (json!("application/AT+JWT"), json!({"aud": "app"}), true),
        (json!("logout+jwt"), json!({}), false),
        (json!(null), json!({}), true),
        // Keycloak
        (json!("JWT"), json!({"aud": "app", "typ": "Bearer", "nonce": "n"}), true),
        (json!("JWT"), json!({"aud": "app", "typ": "ID", "azp": "app"}), false),
        // Entra ID, for a person and for an application
        (json!("JWT"), json!({"aud": "app", "scp": "access"}), true),
        (json!("JWT"), json!({"aud": "app", "azpacr": "1"}), true),
        (json!("JWT"), json!({"aud": ["app"], "roles": ["admin"]}), false),
        (json!("JWT"), json!({"token_use": "id"}), false),
        (json!("JWT"), json!({"at_hash": "h"}), false),
    ] {
        let expected = (!grants_access).then_some(TokenError::NotForAccess);
        assert_eq!(flaw(1, &json!({"typ": kind}), &claims), expected, "{kind} {claims}");
    }
}

#[test]
fn an_id_token_must_be_for_this_client_and_this_sign_in() {
    for (claims, flaw) in [
        (json!({"aud": "app", "nonce": "n"}), None),
        (json!({"aud": ["app", "b"], "azp": "app", "nonce": "n"}), None),
        (json!({"aud": ["app", "b"], "azp": "b", "nonce": "n"}), Some(TokenError::Audience)),
        (json!({"aud": ["app", "b"], "nonce": "n"}), Some(TokenError::Audience)),
        (json!({"aud": "api", "nonce": "n"}), Some(TokenError::Audience)),
        (json!({"aud": "app", "nonce": "other"}), Some(TokenError::Nonce)),
        (json!({"aud": "app"}), Some(TokenError::Nonce)),
    ] {
        let token = signed(1, &json!({}), &claims);
        assert_eq!(expected().id_token(&token, &keys(), "app", "n").err(), flaw, "{claims}");
    }
}

#[test]
fn each_provider_names_the_client_in_its_own_way() {
    for claim in ["client_id", "azp", "cid", "appid"] {
        assert!(expected().was_issued_to_us(&json!({claim: "app"})));
        assert!(!expected().was_issued_to_us(&json!({claim: "wiki", "aud": "app"})));
    }
    assert!(!expected().was_issued_to_us(&json!({})));
}
