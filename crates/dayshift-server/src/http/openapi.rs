//! The OpenAPI 3.1 document, made from the list of operations.

use dayshift_api::work::AgentHeader;
use dayshift_api::{Effect, Entry, Error, OPERATIONS, schema};
use serde_json::{Map, Value, json};

use super::api::{KEY_HEADER, PREFIX};

/// The API's description, as `/openapi.json` serves it.
pub fn document() -> Value {
    let paths: Map<_, _> = OPERATIONS
        .iter()
        .map(|entry| (format!("{PREFIX}{}", entry.spec.name), json!({"post": post(entry)})))
        .collect();
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Dayshift",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Each operation takes and gives the same JSON as the MCP tool of its name. \
                            A body has at most 1 MiB. Beyond what the schemas say, a value may be sent \
                            in another type that plainly means it, such as \"5\" for 5, a choice in \
                            any case, and null or anything empty for an argument that is left out.",
            "license": {"name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE")},
        },
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {
                "type": "http", "scheme": "bearer",
                "description": "DAYSHIFT_TOKEN, an API token, or the identity provider's access token. \
                                Needed once the server has DAYSHIFT_TOKEN or DAYSHIFT_OIDC_ISSUER set.",
            }},
            "parameters": write_headers(),
            "responses": {"Refusal": {
                "description": "A refusal.",
                "headers": {"Retry-After": {
                    "description": "The seconds until the same call can succeed, if waiting helps.",
                    "schema": {"type": "integer", "minimum": 0},
                }},
                "content": {"application/json": {"schema": schema::output::<Error>()}},
            }},
        },
    })
}

/// The headers that any write takes, by their names among the components.
fn write_headers() -> Map<String, Value> {
    let key = json!({
        "name": KEY_HEADER, "in": "header", "schema": {"type": "string"},
        "description": "A random text. For a day, the same request from the same caller with \
                        the same key gets the first answer, and changes nothing more.",
    });
    let mut headers = Map::from_iter([("IdempotencyKey".to_owned(), key)]);
    for AgentHeader { name, max_chars, help } in AgentHeader::ALL {
        let description =
            format!("{help} One line of at most {max_chars} characters, as percent-encoded UTF-8.");
        let header = json!({
            "name": name, "in": "header", "schema": {"type": "string"}, "description": description,
        });
        headers.insert(name.replace('-', ""), header);
    }
    headers
}

fn post(entry: &Entry) -> Value {
    let mut input = entry.exact_input_schema();
    let examples = entry
        .spec
        .examples
        .iter()
        .filter_map(|example| serde_json::from_str::<Value>(example).ok());
    input["examples"] = examples.collect();
    let help = input["description"].as_str().unwrap_or_default();
    let mut operation = json!({
        "operationId": entry.spec.name,
        "summary": schema::summary(help),
        "description": help,
        "tags": [if entry.is_time() { "time" } else { "work" }],
        "requestBody": {
            "required": input.get("required").is_some(),
            "content": {"application/json": {"schema": input}},
        },
        "responses": {
            "200": {"description": "The result.", "content": {"application/json": {"schema": entry.output_schema()}}},
            "4XX": {"$ref": "#/components/responses/Refusal"},
            "5XX": {"$ref": "#/components/responses/Refusal"},
        },
    });
    if entry.spec.effect != Effect::Reads {
        let reference = |name| json!({"$ref": format!("#/components/parameters/{name}")});
        operation["parameters"] = write_headers().keys().map(reference).collect();
    }
    operation
}
