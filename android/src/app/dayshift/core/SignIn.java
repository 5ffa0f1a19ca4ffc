package app.dayshift.core;

import java.util.Collections;
import org.json.JSONObject;

/** The controller of the sign-in screen. It outlives its view, which rotation replaces. */
public final class SignIn {
  private static final long USUAL_INTERVAL_SECONDS = 5;

  /** Shows the controller's state. */
  public interface View {
    void show(SignIn signIn);
  }

  private final Client client;
  private final Threads threads;
  private View view;
  private Object attempt;
  private String userCode = "";
  private String approvalAddress = "";
  private String otherAudience = "";
  private String problem = "";

  /** A controller that signs {@code client} in and out. */
  public SignIn(Client client, Threads threads) {
    this.client = client;
    this.threads = threads;
  }

  /** Shows every change in {@code next}. */
  public void attach(View next) {
    view = next;
    show();
  }

  /** A sign-in goes on without a view, as it must while the browser is in front. */
  public void detach(View leaving) {
    if (view == leaving) {
      view = null;
    }
  }

  public boolean isSignedIn() {
    return client.account() != null;
  }

  public boolean isBusy() {
    return attempt != null;
  }

  /** The code to approve in a browser, or empty text. */
  public String userCode() {
    return userCode;
  }

  public String approvalAddress() {
    return approvalAddress;
  }

  /** What the person should know before they approve the code, or empty text. */
  public String caution() {
    return otherAudience.isEmpty() ? "" : "The server will get your token for \"" + otherAudience
        + "\", so approve only if you trust it.";
  }

  /** Why the last attempt failed, or empty text. */
  public String problem() {
    return problem;
  }

  /** Signs in with a token, which may be empty for a server that asks for none. */
  public void withToken(String server, String workspace, String token) {
    new Step<Account>(begin()) {
      @Override
      Account work() throws Problem {
        String bare = token.trim().replaceFirst("(?i)^bearer\\s+", "");
        if (!bare.matches("[!-~]*")) {
          throw Problem.refused("That is no token: it holds a space or an unusual sign.");
        }
        return checked(new Account(Addresses.server(server), workspace.trim(), null, bare));
      }

      @Override
      void succeeded(Account account) {
        finish(account);
      }
    }.start(threads, 0);
  }

  /** Signs in by the device flow: the person approves a code in their browser. */
  public void withBrowser(String server, String workspace) {
    new Step<Poll>(begin()) {
      @Override
      Poll work() throws Problem {
        String origin = Addresses.server(server);
        Provider provider = Provider.discover(origin);
        Account account = new Account(origin, workspace.trim(), provider, "");
        return new Poll(owner, account, provider.askForCode());
      }

      @Override
      void succeeded(Poll poll) {
        userCode = poll.code.text("user_code");
        approvalAddress = poll.address;
        otherAudience = poll.account.provider.otherAudience(poll.account.server);
        poll.again();
        show();
      }
    }.start(threads, 0);
  }

  /** Gives up the attempt under way. */
  public void cancel() {
    end("");
  }

  /** Forgets the account, and asks its provider to do the same. */
  public void signOut() {
    Account account = client.account();
    client.forget(account);
    end("");
    if (account == null || account.refreshToken.isEmpty()) {
      return;
    }
    threads.background(new Runnable() {
      @Override
      public void run() {
        try {
          account.provider.revoke(account.refreshToken);
        } catch (Problem ignored) {
          // The phone's copy is gone, and the token lapses by itself.
        }
      }
    });
  }

  private Object begin() {
    end("");
    attempt = new Object();
    show();
    return attempt;
  }

  private Account checked(Account account) throws Problem {
    JSONObject who = client.call(account, "whoami", Collections.<String, String>emptyMap());
    if (Http.text(who, "role").isEmpty()) {
      throw Problem.refused("You have no role in the workspace " + Http.text(who, "workspace")
          + ". Name another, or ask its admin.");
    }
    return account;
  }

  private void finish(Account account) {
    try {
      client.signIn(account);
      end("");
    } catch (Problem failure) {
      end(failure.getMessage());
    }
  }

  private void end(String why) {
    attempt = null;
    userCode = "";
    approvalAddress = "";
    otherAudience = "";
    problem = why;
    show();
  }

  private void show() {
    if (view != null) {
      view.show(this);
    }
  }

  private abstract class Step<T> extends Job<T> {
    final Object owner;

    Step(Object owner) {
      this.owner = owner;
    }

    @Override
    final boolean isWanted() {
      return attempt == owner;
    }

    @Override
    void failed(Problem failure) {
      end(failure.getMessage());
    }
  }

  /** Asks the provider, as often as it allows, whether the code has been approved. */
  private final class Poll extends Step<Boolean> {
    private final Account account;
    private final Http code;
    private final String address;
    private long intervalSeconds;
    private long secondsLeft;

    Poll(Object owner, Account account, Http code) throws Problem {
      super(owner);
      this.account = account;
      this.code = code;
      String whole = code.text("verification_uri_complete");
      address =
          Provider.trusted(whole.isEmpty() ? code.text("verification_uri") : whole, account.server);
      intervalSeconds = Math.max(1, code.json.optLong("interval", USUAL_INTERVAL_SECONDS));
      secondsLeft = code.json.optLong("expires_in", 600);
    }

    void again() {
      secondsLeft -= intervalSeconds;
      if (secondsLeft < 0) {
        end("The code ran out. Try again.");
      } else {
        start(threads, intervalSeconds * 1000);
      }
    }

    @Override
    Boolean work() throws Problem {
      if (account.token.isEmpty()) {
        Http answer = account.provider.redeem(code.text("device_code"));
        String error = answer.text("error");
        if (error.equals("slow_down")) {
          intervalSeconds += USUAL_INTERVAL_SECONDS;
        }
        if (error.equals("slow_down") || error.equals("authorization_pending")) {
          return false;
        }
        if (answer.text("access_token").isEmpty()) {
          throw Problem.refused(error.equals("access_denied") ? "The sign-in was declined."
              : "The sign-in did not finish (" + error + "). Try again.");
        }
        account.take(answer);
      }
      checked(account);
      return true;
    }

    @Override
    void succeeded(Boolean isApproved) {
      if (isApproved) {
        finish(account);
      } else {
        again();
      }
    }

    /** Android may cut the app off from the network while the browser is in front. */
    @Override
    void failed(Problem failure) {
      if (failure.kind == Problem.Kind.PASSING) {
        again();
      } else {
        super.failed(failure);
      }
    }
  }
}
