package app.dayshift.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.json.JSONObject;
import org.junit.Test;

/** Signing in, against a real server and a real identity provider. */
public final class SignInTest {
  private final Phone phone = new Phone();

  private static JSONObject helper(Map<String, String> request) throws Problem {
    return Http.postJson(System.getenv("HELPER"), new JSONObject(request), null).json;
  }

  private void approveAs(String person) throws Problem {
    phone.signIn.withBrowser(Phone.TEAM, phone.workspace);
    phone.pass(12);
    assertTrue(phone.signIn.problem(), phone.signIn.isBusy());
    assertTrue(phone.signIn.approvalAddress().contains(phone.signIn.userCode()));
    helper(Map.of("address", phone.signIn.approvalAddress(), "person", person));
    phone.pass(5);
    assertFalse(phone.signIn.isBusy());
    phone.conversation.attach(phone);
  }

  /** A server that is its own provider, and notes each form. An at sign is its address. */
  private static Stub advising(String client, List<String> forms) throws IOException {
    return new Stub(exchange -> {
      forms.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
      Stub.answer(exchange, 200, ("{resource: '@', authorization_servers: ['@'], issuer: '@',"
          + " device_authorization_endpoint: '@/device', token_endpoint: '@/token', user_code: 'A',"
          + " verification_uri: '@', dayshift_client: {client_id: 'app', " + client + "}}")
          .replace("@", "http://127.0.0.1:" + exchange.getLocalAddress().getPort()));
    });
  }

  private void assertRefused(String part) {
    phone.pass(0);
    assertTrue(phone.signIn.problem(), phone.signIn.problem().contains(part));
    assertFalse(phone.signIn.isSignedIn());
    assertNull(phone.secret);
  }

  @Test
  public void theDeviceFlowSignsInAndEachNewRefreshTokenIsKept() throws Exception {
    approveAs("member");
    int refreshes = helper(Map.of()).getInt("refresh_token");
    for (int run = 1; run <= 2; run++) {
      String stored = phone.secret;
      phone.launch();
      phone.conversation.attach(phone);
      phone.client.account().token = "no.longer.good";
      phone.type("add a task to test");
      assertEquals("Added as T-" + run + ".", phone.type("yes"));
      assertNotEquals(stored, phone.secret);
    }
    assertEquals(refreshes + 2, helper(Map.of()).getInt("refresh_token"));
  }

  @Test
  public void signingOutEndsTheGrantAndAnEndedGrantSignsOut() throws Exception {
    approveAs("viewer");
    assertTrue(phone.type("add a task to test").startsWith("You are a viewer"));
    String stored = phone.secret;
    phone.signIn.signOut();
    phone.pass(0);
    assertNull(phone.secret);

    phone.secret = stored;
    phone.launch();
    phone.conversation.attach(phone);
    phone.client.account().token = "no.longer.good";
    phone.type("what's next");
    assertFalse(phone.conversation.isSignedIn());
    assertNull(phone.secret);
  }

  @Test
  public void someoneWhoIsDeclinedOrHasNoRoleIsToldSo() throws Exception {
    approveAs("stranger");
    assertRefused("declined");
    approveAs("nobody");
    assertRefused("no role");
  }

  @Test
  public void aCancelledSignInStaysCancelled() throws Exception {
    phone.signIn.withBrowser(Phone.TEAM, "");
    phone.pass(0);
    helper(Map.of("address", phone.signIn.approvalAddress(), "person", "member"));
    phone.signIn.cancel();
    phone.pass(60);
    assertRefused("");
  }

  @Test
  public void aPastedApiTokenWorksUntilItIsRevoked() throws Exception {
    JSONObject token = phone.admin("token_create", Map.of("name", "phone"));
    phone.signIn.withToken(Phone.TEAM + "/todos?id=1", "", " Bearer " + token.get("secret") + "\n");
    phone.pass(0);
    phone.conversation.attach(phone);
    phone.type("what's next");
    assertEquals(phone.workspace, phone.conversation.workspace());
    phone.admin("token_revoke", Map.of("id", token.getString("id")));
    phone.type("what's next");
    assertFalse(phone.conversation.isSignedIn());
  }

  @Test
  public void whatCannotWorkIsRefusedWithItsCause() {
    phone.signIn.withToken(Phone.TEAM, "", "wrong");
    assertRefused("does not accept");
    phone.signIn.withToken(Phone.TEAM, "", "two\nlines");
    assertRefused("no token");
    phone.signIn.withBrowser(Phone.OPEN, "");
    assertRefused("Use a token");
    phone.isVaultBroken = true;
    phone.signIn.withToken(Phone.OPEN, "", "");
    assertRefused("could not store");
    phone.isVaultBroken = false;
    phone.signIn.withToken(Phone.OPEN, "", "");
    phone.pass(0);
    assertTrue("A server that asks for no token", phone.signIn.isSignedIn());
    assertNull(Account.fromText("{damaged"));
  }

  @Test
  public void onlyLoopbackMayGoWithoutHttps() throws Exception {
    Map<String, String> origins = Map.of(
        " Work.Example.com/mcp ", "https://work.example.com",
        "https://work.example.com:443/?a=|", "https://work.example.com",
        "localhost:8080", "http://localhost:8080",
        "http://[::1]:80", "http://[::1]");
    for (Map.Entry<String, String> row : origins.entrySet()) {
      assertEquals(row.getValue(), Addresses.server(row.getKey()));
    }
    for (String typed : List.of("", "a b", "http://work.example.com", "http://192.0.2.1",
        "http://localhost.example.com", "http://localhost@example.com", "ftp://localhost",
        "https://example.com:99999")) {
      assertThrows(typed, Problem.class, () -> Addresses.server(typed));
    }
    assertThrows(Problem.class, () -> Provider.trusted("http://localhost", "https://example.com"));
  }

  @Test
  public void aTokenFollowsNoRedirect() throws Exception {
    try (Stub elsewhere = new Stub(exchange -> Stub.answer(exchange, 200, "{}"));
        Stub server = new Stub(exchange -> {
          exchange.getResponseHeaders().add("Location", elsewhere.address);
          Stub.answer(exchange, 307, "");
        })) {
      phone.signIn.withToken(server.address, "", "secret");
      assertRefused("307");
      assertEquals(List.of(), elsewhere.paths);
    }
  }

  @Test
  public void aServerCannotAskForAnothersToken() throws Exception {
    String metadata = Http.get(Phone.TEAM + "/.well-known/oauth-protected-resource").json + "";
    try (Stub server = new Stub(exchange -> Stub.answer(exchange, 200, metadata))) {
      phone.signIn.withBrowser(server.address, "");
      assertRefused("calls itself");
    }
  }

  @Test
  public void anAudienceOtherThanTheServerIsShownWithTheCode() throws Exception {
    Map<String, String> audiences = Map.of(
        "scope: 'openid', parameters: {resource: '@'}", "",
        "parameters: {audience: '@/mcp'}", "",
        "parameters: {audience: '@/payroll'}", "@/payroll",
        "parameters: {audience: 'api://pay\\nroll'}", "api://pay?roll",
        "scope: 'api://a/read api://a/write b/c', parameters: {resource: '@'}", "api://a, b",
        "scope: 'openid', parameters: {aud: 'hidden'}", "app");
    for (Map.Entry<String, String> row : audiences.entrySet()) {
      List<String> forms = new CopyOnWriteArrayList<>();
      try (Stub server = advising(row.getKey(), forms)) {
        phone.signIn.withBrowser(server.address, "");
        phone.pass(0);
        assertEquals(phone.signIn.problem(), "A", phone.signIn.userCode());
        String shown = phone.signIn.caution().replaceAll(".*\"(.*)\".*", "$1");
        assertEquals(row.getValue().replace("@", server.address), shown);
        assertFalse(forms.toString(), forms.toString().contains("hidden"));
        phone.signIn.cancel();
        assertEquals("", phone.signIn.caution());
      }
    }
    String foreign = "parameters: {resource: 'https://payroll.example'}";
    try (Stub server = advising(foreign, new CopyOnWriteArrayList<>())) {
      phone.signIn.withBrowser(server.address, "");
      assertRefused("payroll.example");
    }
  }

  @Test
  public void aRefreshRepeatsTheScopesThatNameAnApi() throws Exception {
    for (String scope : List.of("openid api://app/access", "openid email")) {
      List<String> forms = new CopyOnWriteArrayList<>();
      try (Stub server = advising("scope: '" + scope + "'", forms)) {
        Provider.discover(server.address).refresh("r1");
        String form = forms.get(forms.size() - 1);
        assertEquals(form, scope.contains("/"), form.contains("&scope=" + Http.encode(scope)));
      }
    }
  }

  @Test
  public void pollingSlowsDownOutlastsAnOutageAndEndsWithTheCode() throws Exception {
    Queue<String> errors = new ArrayDeque<>(List.of("slow_down", "server_error"));
    try (Stub provider = new Stub(exchange -> {
      String own = "http://127.0.0.1:" + exchange.getLocalAddress().getPort();
      if (exchange.getRequestURI().getPath().equals("/token")) {
        String error = errors.isEmpty() ? "authorization_pending" : errors.remove();
        Stub.answer(exchange, error.equals("server_error") ? 503 : 400, "{error: " + error + "}");
        return;
      }
      Stub.answer(exchange, 200, ("{resource: '@', authorization_servers: ['@/'], issuer: '@',"
          + " dayshift_client: {}, device_authorization_endpoint: '@/device', user_code: 'A',"
          + " token_endpoint: '@/token', verification_uri: '@', interval: 5, expires_in: 40}")
          .replace("@", own));
    })) {
      phone.signIn.withBrowser(provider.address, "");
      phone.pass(60);
      assertRefused("ran out");
      assertEquals("At 5, 15, 25 and 35 seconds",
          4, provider.paths.stream().filter("/token"::equals).count());
    }
  }
}
