package app.dayshift.core;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONObject;

/** The identity provider that a server names, and the device flow (RFC 8628) with it. */
final class Provider {
  private static final String DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code";

  /** The provider's endpoints and the server's advice, as they are kept in the vault. */
  final JSONObject json;

  Provider(JSONObject json) {
    this.json = json;
  }

  static Provider discover(String server) throws Problem {
    Http metadata = found(Http.get(server + "/.well-known/oauth-protected-resource"),
        "This server has no sign-in through a browser. Use a token.");
    JSONArray issuers = metadata.json.optJSONArray("authorization_servers");
    JSONObject client = metadata.json.optJSONObject("dayshift_client");
    if (issuers == null || client == null) {
      throw Problem.refused(server + " does not answer as a Dayshift server does.");
    }
    // Or one server could have the app fetch it a token that is meant for another.
    JSONObject parameters = Http.parse(Http.text(client, "parameters"));
    String own = metadata.text("resource");
    for (String name : new String[] {own, parameters.optString("resource", own)}) {
      if (!names(name, server)) {
        throw Problem.refused("This server calls itself " + name + ". Use that address.");
      }
    }
    String issuer = withoutSlash(trusted(issuers.optString(0), server));
    Http document = found(Http.get(issuer + "/.well-known/openid-configuration"),
        issuer + " does not answer as an identity provider does.");
    if (!withoutSlash(document.text("issuer")).equals(issuer)) {
      throw Problem.refused(issuer + " gives another name for itself.");
    }
    if (document.text("device_authorization_endpoint").isEmpty()) {
      throw Problem.refused(issuer + " offers no sign-in for devices. Use a token.");
    }
    Map<String, Object> kept = new LinkedHashMap<>();
    kept.put("client", client);
    for (String name : new String[] {"device_authorization", "token", "revocation"}) {
      String endpoint = document.text(name + "_endpoint");
      kept.put(name, endpoint.isEmpty() ? "" : trusted(endpoint, server));
    }
    return new Provider(new JSONObject(kept));
  }

  /**
   * What tokens are asked for other than {@code server}'s own address, or empty text. Only the
   * person can tell whether a name such as {@code api://default} is this server's.
   */
  String otherAudience(String server) {
    List<String> audiences = new ArrayList<>();
    if (parameters().has("audience")) {
      audiences.add(Http.text(parameters(), "audience"));
    }
    // Entra ID takes the audience from a scope that is an API's name and a path.
    for (String scope : Http.text(client(), "scope").split(" ")) {
      if (scope.contains("/")) {
        audiences.add(scope.substring(0, scope.lastIndexOf('/')));
      }
    }
    if (audiences.isEmpty() && !parameters().has("resource")) {
      audiences.add(Http.text(client(), "client_id"));
    }
    StringBuilder others = new StringBuilder();
    for (String name : new LinkedHashSet<>(audiences)) {
      if (!names(name, server)) {
        others.append(others.length() == 0 ? "" : ", ").append(name);
      }
    }
    // Line breaks and overrides could hide a name, or make it read as another.
    return others.toString().replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
  }

  /** Asks for a code for the person to approve. */
  Http askForCode() throws Problem {
    Map<String, String> form = form();
    form.put("scope", Http.text(client(), "scope"));
    // Any other parameter could name an audience that the person is not shown.
    for (String name : new String[] {"resource", "audience"}) {
      if (parameters().has(name)) {
        form.put(name, Http.text(parameters(), name));
      }
    }
    Http answer = Http.postForm(Http.text(json, "device_authorization"), form);
    return found(answer, "The identity provider gave no code: " + answer.text("error") + ".");
  }

  Http redeem(String deviceCode) throws Problem {
    return grant(DEVICE_GRANT, "device_code", deviceCode);
  }

  Http refresh(String refreshToken) throws Problem {
    return grant("refresh_token", "refresh_token", refreshToken);
  }

  void revoke(String refreshToken) throws Problem {
    Map<String, String> form = form();
    form.put("token", refreshToken);
    Http.postForm(Http.text(json, "revocation"), form);
  }

  private Http grant(String type, String name, String value) throws Problem {
    Map<String, String> form = form();
    form.put("grant_type", type);
    form.put(name, value);
    if (parameters().has("resource")) {
      form.put("resource", Http.text(parameters(), "resource"));
    }
    // Entra ID, whose scopes are an API's name and a path, renews a token only if told them again.
    // The others need none, and refuse one that they did not grant.
    String scope = Http.text(client(), "scope");
    if (type.equals("refresh_token") && scope.contains("/")) {
      form.put("scope", scope);
    }
    return unlessBusy(Http.postForm(Http.text(json, "token"), form));
  }

  private Map<String, String> form() {
    Map<String, String> form = new LinkedHashMap<>();
    form.put("client_id", Http.text(client(), "client_id"));
    return form;
  }

  private JSONObject client() {
    return Http.parse(Http.text(json, "client"));
  }

  private JSONObject parameters() {
    return Http.parse(Http.text(client(), "parameters"));
  }

  /** Another application may live under a path of the same host. */
  private static boolean names(String name, String server) {
    return server.equals(Addresses.origin(name)) && Addresses.path(name).matches("(/mcp)?/?");
  }

  /** A server elsewhere may not point the app at something on the phone itself. */
  static String trusted(String address, String server) throws Problem {
    if (Addresses.isLoopback(address) && !Addresses.isLoopback(server)) {
      throw Problem.refused("This server's identity provider is at " + address
          + ", which a phone cannot use.");
    }
    return Addresses.secure(address);
  }

  private static Http found(Http answer, String otherwise) throws Problem {
    if (unlessBusy(answer).status != 200) {
      throw Problem.refused(otherwise);
    }
    return answer;
  }

  private static Http unlessBusy(Http answer) throws Problem {
    if (answer.isPassing() && !answer.text("error").equals("slow_down")) {
      throw new Problem(Problem.Kind.PASSING, "Sign-in is not available just now. Try again.");
    }
    return answer;
  }

  private static String withoutSlash(String address) {
    return address.replaceAll("/+$", "");
  }
}
