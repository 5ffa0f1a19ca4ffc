//! What a server says about signing in to it (RFC 9728).

use dayshift_api::{Code, Error};
use serde::{Deserialize, Serialize};

use crate::failure::{self, CallError};
use crate::{HttpClient, ServerUrl, address};

/// The OAuth client that a server's users sign in as.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Registration {
    pub(crate) client_id: String,
    pub(crate) scope: String,
    #[serde(default)]
    pub(crate) parameters: Target,
}

/// Whom tokens are asked for, in whichever way the identity server wants. A server can add no
/// other parameter to a sign-in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Target {
    pub(crate) resource: Option<String>,
    pub(crate) audience: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct ResourceMetadata {
    /// With no final slash.
    pub(crate) issuer: String,
    pub(crate) client: Registration,
    /// What the tokens are asked for, unless that is the server's own address.
    pub(crate) other_audience: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Document {
    resource: String,
    authorization_servers: Vec<String>,
    dayshift_client: Registration,
}

impl ResourceMetadata {
    /// `None` is a server with no identity server.
    pub(crate) fn fetch(http: &HttpClient, server: &ServerUrl) -> Result<Option<Self>, CallError> {
        let reply = http.get(&format!("{server}/.well-known/oauth-protected-resource"));
        let reply = reply.map_err(|error| failure::no_reply(server, &error).before_call())?;
        let document: Document = match reply.status {
            404 => return Ok(None),
            200 => reply.json().ok_or_else(|| failure::not_dayshift(server))?,
            _ => return Err(failure::from_reply(server, &reply).before_call()),
        };
        Ok(Some(document.check(server)?))
    }
}

impl Document {
    pub(crate) fn check(self, server: &ServerUrl) -> Result<ResourceMetadata, CallError> {
        let refuse = |what: String, hint| {
            Err(Error::new(Code::Unauthorized, format!("{server} {what}")).with_hint(hint).into())
        };
        let client = self.dayshift_client;
        // A server that may claim another's name can collect tokens that open the other.
        let mut names = std::iter::once(&self.resource).chain(&client.parameters.resource);
        if let Some(name) = names.find(|name| !server.is_named(name)) {
            return refuse(
                format!("asks for tokens that are meant for {}", address::redacted(name)),
                "Set DAYSHIFT_SERVER to the server's DAYSHIFT_PUBLIC_URL",
            );
        }
        let issuer =
            self.authorization_servers.first().ok_or_else(|| failure::not_dayshift(server))?;
        if address::is_loopback(issuer) && !address::is_loopback(server.as_str()) {
            return refuse(
                "names this machine as its identity server".to_owned(),
                "Its DAYSHIFT_OIDC_ISSUER must be an address that others can reach",
            );
        }
        let other_audience = client.other_audience(server);
        Ok(ResourceMetadata {
            issuer: issuer.trim_end_matches('/').to_owned(),
            client,
            other_audience,
        })
    }
}

impl Registration {
    /// Only the person can tell whether a name such as `api://default` is this server's. Entra ID
    /// takes the audience from a scope that is an API's name and a path.
    fn other_audience(&self, server: &ServerUrl) -> Option<String> {
        let Target { resource, audience } = &self.parameters;
        let apis = self.scope.split(' ').filter_map(|scope| Some(scope.rsplit_once('/')?.0));
        let mut names: Vec<&str> = audience.as_deref().into_iter().chain(apis).collect();
        if names.is_empty() && resource.is_none() {
            names.push(&self.client_id);
        }
        names.retain(|name| !server.is_named(name));
        names.dedup();
        (!names.is_empty()).then(|| names.join(", "))
    }
}
