//! How a client learns where to sign in: RFC 9728's metadata, and the challenge that points to it.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::Response;
use dayshift_api::{Code, Error};
use serde_json::json;

use super::Auth;
use crate::http::reply::{self, Refusal};
use crate::http::state::Shared;

pub(super) const PATH: &str = "/.well-known/oauth-protected-resource";

pub(super) async fn describe(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
    uri: Uri,
) -> Result<Response, Refusal> {
    let provider = shared.auth.provider.as_ref().ok_or_else(|| {
        Error::new(Code::NotFound, "This server has no identity provider")
            .with_hint("If it asks for a credential, send its DAYSHIFT_TOKEN or an API token")
    })?;
    let settings = &provider.settings;
    let origin = shared.auth.site(&headers).origin;
    let (parameter, target) = settings.target(&origin);
    let scopes = settings.resource_scopes();
    let mut document = json!({
        "resource": format!("{origin}{}", uri.path().trim_start_matches(PATH)),
        "resource_name": "Dayshift",
        "authorization_servers": [provider.issuer().await],
        "scopes_supported": scopes,
        "bearer_methods_supported": ["header"],
        // With this, `dayshift login` needs no setting but the server's address.
        "dayshift_client": {
            "client_id": settings.client,
            "scope": settings.scope_with(&["offline_access"]),
            "parameters": {parameter: target},
        },
    });
    if scopes.is_empty()
        && let Some(fields) = document.as_object_mut()
    {
        fields.shift_remove("scopes_supported");
    }
    Ok(reply::json(StatusCode::OK, document.to_string()))
}

/// The `WWW-Authenticate` of a refusal. It names an error only for a bad token (RFC 6750).
pub(super) fn challenge(auth: &Auth, origin: &str, is_mcp: bool, is_bad: bool) -> String {
    let mut challenge = r#"Bearer realm="dayshift""#.to_owned();
    if is_bad {
        challenge += r#", error="invalid_token""#;
    }
    if let Some(provider) = &auth.provider {
        let path = if is_mcp { "/mcp" } else { "" };
        let scopes = provider.settings.resource_scopes();
        challenge += &format!(r#", resource_metadata="{origin}{PATH}{path}""#);
        if !scopes.is_empty() {
            challenge += &format!(r#", scope="{}""#, scopes.join(" "));
        }
    }
    challenge
}
